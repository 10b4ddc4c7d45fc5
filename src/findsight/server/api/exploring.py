"""Neighbours, layouts and the overview."""

from fastapi import APIRouter

router = APIRouter()
