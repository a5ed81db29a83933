"""One Scrapyd daemon, through its JSON API."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import requests
from ada_url import URL
from requests.auth import HTTPBasicAuth

from webfold.errors import UsageError, WebfoldError

SPIDER = "site"
# The first job after a restart has the daemon list the project's spiders, which keeps it from answering.
CONNECT_SECONDS, ANSWER_SECONDS = 5, 30


class NodeDownError(WebfoldError):
    """The node gives no answer, which may pass."""


class Survey(NamedTuple):
    active: set[str]  # Every job that is pending or running there, whoever asked for it.
    ended: dict[str, dict[str, Any] | None]  # Results of the jobs asked about. A job that was killed leaves none.


class Node:
    def __init__(self, address: str, project: str) -> None:
        try:
            url = URL(address if "://" in address else f"http://{address}")
        except ValueError:
            url = None
        if not url or url.protocol not in ("http:", "https:"):
            shown = address.rpartition("@")[2]
            raise UsageError(f"bad node {shown!r}: give Scrapyd's URL, such as http://127.0.0.1:6800/")
        self.url, self.project = url.origin + url.pathname.removesuffix("/") + "/", project
        user = unquote(url.username) or os.environ.get("SCRAPYD_USERNAME", "")
        password = unquote(url.password) or os.environ.get("SCRAPYD_PASSWORD", "")
        self.login = HTTPBasicAuth(user.encode(), password.encode()) if user else None  # Else requests reads ~/.netrc.

    def check(self) -> None:
        """Raises if the node answers but could not run a job."""
        if self.project not in self.call("listprojects.json")["projects"]:
            raise WebfoldError(f"{self.url} has no project {self.project!r}: deploy it there with scrapyd-deploy")

    def deploy(self, version: str, egg: bytes) -> None:
        self.call("addversion.json", {"project": self.project, "version": version}, files={"egg": egg})

    def schedule(self, job: str, arguments: Mapping[str, str]) -> None:
        self.call("schedule.json", {**arguments, "project": self.project, "spider": SPIDER, "jobid": job})

    def cancel(self, job: str) -> None:
        self.call("cancel.json", {"project": self.project, "job": job})

    def survey(self, jobs: Iterable[str]) -> Survey:
        listed = self.call("listjobs.json")
        active = {job["id"] for job in (*listed["pending"], *listed["running"])}
        return Survey(active, {job: self.result(job) for job in jobs if job not in active})

    def result(self, job: str) -> dict[str, Any] | None:
        response = self.request(f"logs/{quote(self.project, safe='')}/results/{quote(job, safe='')}.json")
        return None if response.status_code == 404 else self.parse(response)

    def call(self, endpoint: str, form: Mapping[str, str] | None = None, **extra: Any) -> dict[str, Any]:
        answer = self.parse(self.request(endpoint, form, **extra))
        if answer["status"] != "ok":
            cause = str(answer.get("message")).strip().rpartition("\n")[2]
            raise WebfoldError(f"{self.url} refused {endpoint} ({cause}): see the daemon's log")
        return answer

    def request(self, path: str, form: Mapping[str, str] | None = None, **extra: Any) -> requests.Response:
        method, timeout = "POST" if form else "GET", (CONNECT_SECONDS, ANSWER_SECONDS)
        try:
            response = requests.request(
                method, self.url + path, data=form, auth=self.login, timeout=timeout, allow_redirects=False, **extra
            )
        except requests.exceptions.SSLError:
            raise NodeDownError("its certificate is not trusted; REQUESTS_CA_BUNDLE can name its issuer") from None
        except requests.RequestException as error:
            raise NodeDownError("timed out" if isinstance(error, requests.Timeout) else "no connection") from None
        if response.status_code >= 500:
            raise NodeDownError(f"HTTP {response.status_code}")
        if response.status_code in (401, 403):
            raise WebfoldError(
                f"{self.url} {'refused the' if self.login else 'wants a'} user and password: give them in "
                "SCRAPYD_USERNAME and SCRAPYD_PASSWORD, in ~/.netrc, or in the node's URL"
            )
        return response

    def parse(self, response: requests.Response) -> dict[str, Any]:
        try:
            answer = response.json()
        except ValueError:
            answer = None
        if not (isinstance(answer, dict) and "status" in answer):
            raise WebfoldError(
                f"{self.url} does not answer as Scrapyd does (HTTP {response.status_code}): check the URL"
            )
        return answer
