"""Clients of the literature services. Every answer is stored, and no failure is."""

from hypocast.literature.services.session import Services, full_text, open_services

__all__ = ["Services", "full_text", "open_services"]
