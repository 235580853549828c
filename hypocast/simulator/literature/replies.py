"""The two kinds of body that the services send."""

import json

from lxml import etree

from hypocast.simulator.messages import Response


def json_reply(document: object, status: int = 200) -> Response:
    return Response(status, json.dumps(document).encode(), {"content-type": "application/json"})


def xml_reply(root: etree._Element) -> Response:
    body = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
    return Response(200, body, {"content-type": "text/xml; charset=UTF-8"})


def not_found() -> Response:
    return Response(404, b"Resource not found.", {"content-type": "text/plain"})
