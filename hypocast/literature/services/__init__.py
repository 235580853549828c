"""Clients of the literature services. Every answer is stored, and no failure is."""

from hypocast.literature.services.fetcher import NotRetrieved
from hypocast.literature.services.session import Services, open_services

__all__ = ["NotRetrieved", "Services", "open_services"]
