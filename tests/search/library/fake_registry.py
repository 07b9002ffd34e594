"""A stand-in for ClinicalTrials.gov's `/studies`, on loopback, as strict as the API's OpenAPI description."""

import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

# The parameters that the client has any use for, each with the pattern that the description gives its items.
PARAMETERS = {
    "query.cond": r".+",
    "query.term": r".+",
    "filter.advanced": r"AREA\[StudyType\]\w+",
    "filter.ids": r"(NCT|nct)\d{8}",
    "fields": r"[a-zA-Z][a-zA-Z0-9\-. ]*",
    "sort": r"[a-zA-Z][a-zA-Z0-9\-. ]*(:(asc|desc))?",
    "countTotal": r"true|false",
    "pageSize": r"\d+",
    "pageToken": r".+",
}
LISTS = ("filter.ids", "fields", "sort")
PAGING = ("countTotal", "pageSize", "pageToken")


class FakeRegistry(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v2"
        self.studies = []
        self.largest_page = 1000
        self.requests = []
        self.tokens = {}
        self.mishaps = {}
        """By the number of the request, from 0: a status, "cut", "empty" or "html"."""

    def answer(self, params):
        for name, value in params.items():
            items = re.split(r"[,|]", value) if name in LISTS else [value]
            if name not in PARAMETERS or not all(re.fullmatch(PARAMETERS[name], item) for item in items):
                return 400, f"`{name}` is not valid"
        if params.get("query.term", "").count("(") != params.get("query.term", "").count(")"):
            return 400, "Error parsing query in Other terms"
        search = {name: value for name, value in params.items() if name not in PAGING}
        earlier, start = (
            self.tokens.get(params["pageToken"], (None, 0)) if "pageToken" in params else (search, 0)
        )
        if earlier != search:
            return 400, "The page token does not belong to this search"
        matches = [study for study in self.studies if matching(study["protocolSection"], params)]
        end = start + min(int(params.get("pageSize", 0)) or 10, self.largest_page)
        if self.mishaps.get(len(self.requests) - 1) == "empty":
            end = start
        page = {"studies": [with_fields(study, params.get("fields")) for study in matches[start:end]]}
        if params.get("countTotal") == "true" and "pageToken" not in params:
            page["totalCount"] = len(matches)
        if end < len(matches):
            page["nextPageToken"] = f"t+{len(self.requests)}="
            self.tokens[page["nextPageToken"]] = (search, end)
        return 200, json.dumps(page)


def matching(protocol, params):
    names = protocol["identificationModule"]
    numbers = {names["nctId"], *names.get("nctIdAliases", ())}
    return (
        params.get("query.cond", "").lower() in str(protocol["conditionsModule"]).lower()
        and params.get("query.term", "").lower() in str(protocol).lower()
        and params.get("filter.advanced", "]").partition("]")[2]
        in ("", protocol["designModule"]["studyType"])
        and bool(numbers & set(params.get("filter.ids", names["nctId"]).split(",")))
    )


def with_fields(study, fields):
    if fields != "NCTId,LastUpdatePostDate":
        return study
    protocol = study["protocolSection"]
    return {
        "protocolSection": {
            "identificationModule": {"nctId": protocol["identificationModule"]["nctId"]},
            "statusModule": {
                "lastUpdatePostDateStruct": protocol["statusModule"]["lastUpdatePostDateStruct"]
            },
        }
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        params = dict(parse_qsl(address.query, keep_blank_values=True))
        mishap = self.server.mishaps.get(len(self.server.requests))
        self.server.requests.append(params)
        status, text = self.server.answer(params) if address.path == "/api/v2/studies" else (404, "Not found")
        if isinstance(mishap, int):
            status, text = mishap, "Not now"
        body = b"<html>Sign in to the guest network</html>" if mishap == "html" else text.encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if status == 429:
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if mishap == "cut" else body)

    def log_message(self, *arguments):
        pass
