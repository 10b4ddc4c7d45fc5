"""Where pictures were taken."""

from fastapi import APIRouter

router = APIRouter()
