"""Albums, saved searches, exports and evaluation."""

from fastapi import APIRouter

router = APIRouter()
