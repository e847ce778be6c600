"""What game authors share. The bundled games use nothing of Hireling but this."""

from hireling.gamekit.hosting import Host, World
from hireling.home import data_dir

__all__ = ["Host", "World", "data_dir"]
