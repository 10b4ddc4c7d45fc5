"""The web application: the API, the page, and how errors become replies."""

from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from findsight.core.accounts import VISITOR
from findsight.core.errors import (
    FindsightError,
    ForbiddenError,
    InputError,
    NotFoundError,
    SignInError,
    ThrottledError,
    one_line,
)
from findsight.core.version import VERSION
from findsight.server.addresses import Addresses
from findsight.server.api import router
from findsight.server.api.shared import Json, Served
from findsight.server.bodies import Problem
from findsight.server.guards import MAX_BODY_BYTES, ExplainTooLarge, LimitGuests, SameOriginOnly
from findsight.server.tiles import tile_service

_PAGE = Path(__file__).with_name("page")


def create_app(served: Served | None = None, addresses: Addresses | None = None) -> FastAPI:
    """Without `served`, the application is good only for its OpenAPI description."""
    addresses = addresses or Addresses()
    app = FastAPI(
        title="Findsight",
        version=VERSION,
        # The interactive documentation would load its scripts from the internet.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        middleware=[
            Middleware(SameOriginOnly, tile_service(), addresses),
            Middleware(LimitGuests),
            Middleware(ExplainTooLarge),
            Middleware(RequestBodyLimitMiddleware, MAX_BODY_BYTES),
        ],
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(
            (FindsightError, RequestValidationError, HTTPException), _reply_with_problem
        ),
    )
    app.state.served, app.state.addresses = served, addresses
    app.include_router(router)
    if served:
        app.frontend("/", directory=_PAGE, fallback=None)
    return app


async def _reply_with_problem(request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            # Of a union's complaints, the deepest is about the branch that was meant.
            first = max(error.errors(), key=lambda complaint: len(complaint["loc"]))
            place = ".".join(str(step) for step in first["loc"] if "[" not in str(step))
            return Json(Problem(one_line(f"{place[-200:]}: {first['msg']}")), 422)
        case HTTPException():
            return Json(Problem(error.detail), error.status_code, error.headers)
        case NotFoundError():
            return Json(Problem(str(error)), 404)
        case InputError():
            return Json(Problem(str(error), getattr(error, "position", None)), 400)
        case SignInError():
            return Json(Problem(str(error)), 401, {"WWW-Authenticate": "Bearer"})
        case ThrottledError():
            return Json(Problem(str(error)), 429, {"Retry-After": str(error.seconds)})
        case ForbiddenError():
            return Json(Problem(str(error)), 403)
    # These messages name paths on the server.
    account = getattr(request.state, "account", VISITOR)
    is_guest = account is not None and account.role == "guest"
    return Json(Problem("the server cannot do that now" if is_guest else str(error)), 503)
