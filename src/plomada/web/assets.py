"""Serves the two assets that are made rather than shipped: the shared styles and the chart library."""

from fastapi import APIRouter, Request, Response

from plomada.api.chart_library import chart_library
from plomada.reports.html import shared_css

router = APIRouter()


@router.get("/assets/shared.css")
def styles() -> Response:
    return Response(shared_css(), media_type="text/css")


@router.get("/assets/vega.js")
def charts(request: Request) -> Response:
    script = chart_library(request.app.state.workspace)
    return Response(script, headers={"Cache-Control": "max-age=86400"}, media_type="text/javascript")
