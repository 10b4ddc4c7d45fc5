"""The routes under /api, a module for each topic. Each route is a verb of the library."""

from fastapi import APIRouter

from findsight.server.api import (
    access,
    accounts,
    annotations,
    browsing,
    collecting,
    commenting,
    describing,
    duplicates,
    exploring,
    exporting,
    history,
    iiif,
    importing,
    items,
    keeping,
    labels,
    places,
    player,
    searching,
    vocabulary,
)
from findsight.server.bodies import Problem

router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem}, 503: {"model": Problem}})
for topic in (
    searching,
    items,
    player,
    browsing,
    exploring,
    collecting,
    exporting,
    duplicates,
    places,
    labels,
    annotations,
    keeping,
    describing,
    history,
    commenting,
    vocabulary,
    importing,
    iiif,
    accounts,
    access,
):
    router.include_router(topic.router)
