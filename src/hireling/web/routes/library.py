"""What outlasts runs: learned skills, and the reports of evaluations."""

from dataclasses import dataclass

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse

from hireling.errors import UsageError
from hireling.evaluation import shelf
from hireling.skills.library import Entry, Library
from hireling.web.needs import TheJournal

router = APIRouter(tags=["Library"])


@dataclass(frozen=True)
class Skill(Entry):
    game: str
    library: str
    in_service: bool


@dataclass
class Skills:
    skills: list[Skill]


@dataclass
class Reports:
    reports: list[shelf.Entry]


@router.get("/skills")
def list_skills(journal: TheJournal) -> Skills:
    """The latest version of every learned skill, in every library."""
    return Skills(
        [
            Skill(**vars(entry), game=library.game, library=library.name, in_service=not entry.retired)
            for library in Library.all_in(journal.store)
            for entry in library.entries().values()
        ]
    )


@router.get("/reports")
def list_reports() -> Reports:
    """The evaluations that have a report, the newest first."""
    return Reports(shelf.list_reports())


@router.get("/reports/{report}", response_class=HTMLResponse)
def read_report(report: str) -> str:
    """One report, as a page without scripts."""
    try:
        return shelf.report_page(report, "/#/runs/{run}")
    except UsageError as error:
        raise HTTPException(404, str(error)) from None
