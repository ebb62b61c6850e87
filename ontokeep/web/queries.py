"""The routes through which agents query the graph."""

from fastapi import APIRouter

from ontokeep.api import Ontokeep


def router(keep: Ontokeep) -> APIRouter:
    return APIRouter(prefix="/api")
