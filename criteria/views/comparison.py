"""Asking for suggestions, and reading them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from criteria.models import Comparison


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")


def detail(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison, pk=pk, user=request.user, blind=False)
    return render(request, "jobs/_progress.html", {"job": comparison.job})
