"""Code that plays: the sandbox, the `bot` that skills are given, and the playbook."""
