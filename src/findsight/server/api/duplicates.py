"""Groups of copies."""

from fastapi import APIRouter

router = APIRouter()
