"""Places sites on nodes and follows them to their end."""

import contextlib
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from webfold.errors import WebfoldError
from webfold.nodes.journal import Journal, Placement
from webfold.nodes.node import Node, NodeDownError, Survey
from webfold.nodes.sites import Site
from webfold.terminal import counted

POLL_SECONDS, FIRST_WAIT_SECONDS = 0.3, 3.0
ATTEMPTS = 3
NO_RESULT = "the job left no result: see its log on the node, whose logs_dir must be set"


class Policy(NamedTuple):
    per_node: int
    patience: float  # Seconds of silence after which a node counts as dead.
    again: bool = False


@dataclass(eq=False)
class Post:
    """A node, and what is known of it."""

    node: Node
    jobs: dict[str, Site] = field(default_factory=dict)
    others: set[str] = field(default_factory=set)  # Jobs there that this run is not following.
    answering: bool = False
    dead: bool = False
    silence: str = "timed out"
    first_asked: float | None = None  # Since its last answer.
    cancelled: set[str] = field(default_factory=set)
    asking: Future[Survey] | None = None
    checked: bool = False

    @property
    def load(self) -> int:
        return len(self.jobs) + len(self.others)

    @property
    def silent_for(self) -> float:
        return time.monotonic() - self.first_asked if self.first_asked else 0

    def ask(self) -> Future[Survey]:
        self.first_asked = self.first_asked or time.monotonic()
        self.asking = self.asking or in_background(self.survey, list(self.jobs))
        return self.asking

    def survey(self, jobs: list[str]) -> Survey:
        if not self.checked:
            self.node.check()
        return self.node.survey(jobs)


class Dispatcher:
    def __init__(
        self, sites: list[Site], nodes: list[Node], journal: Journal, policy: Policy, say: Callable[[str], None]
    ) -> None:
        self.sites, self.journal, self.policy, self.say = sites, journal, policy, say
        self.posts = {node.url: Post(node) for node in nodes}
        self.keys = {site.key for site in sites}
        self.waiting: dict[str, deque[Site]] = {}  # By host.
        self.attempts: Counter[str] = Counter()
        self.repeats = 0  # Sites that an earlier run finished.
        for site in sites:
            earlier = journal.latest.get(site.key)
            if earlier and not earlier.result and earlier.node in self.posts:
                self.posts[earlier.node].jobs[earlier.job] = site
            elif earlier and earlier.result and earlier.result["status"] == "done" and not policy.again:
                self.repeats += 1
            else:
                self.queue(site)

    @property
    def running(self) -> int:
        return sum(len(post.jobs) for post in self.posts.values())

    def queue(self, site: Site) -> None:
        self.waiting.setdefault(site.host, deque()).append(site)

    def run(self) -> Iterator[Placement]:
        """Yields each site's placement as it ends for good."""
        posts = self.posts.values()
        # The first round waits longer for every node, or the quickest to answer would get all the first sites.
        longest_wait = FIRST_WAIT_SECONDS
        while self.waiting or self.running:
            wait([post.ask() for post in posts], longest_wait)
            longest_wait = POLL_SECONDS
            for post in posts:
                yield from self.listen(post)
            if all(post.dead for post in posts):
                raise WebfoldError("no node answers: start one, or check --to, then run this again to continue")
            self.place_all()
            if self.waiting or self.running:
                time.sleep(POLL_SECONDS)

    def listen(self, post: Post) -> Iterator[Placement]:
        never_answered = False
        if post.asking and post.asking.done():
            asking, post.asking = post.asking, None
            try:
                survey = asking.result()
            except NodeDownError as error:
                post.answering, post.silence = False, str(error)
                never_answered = not (post.checked or post.jobs)
            else:
                yield from self.take(post, survey)
        if not post.dead and (never_answered or post.silent_for > self.policy.patience):
            self.bury(post)

    def take(self, post: Post, survey: Survey) -> Iterator[Placement]:
        if post.dead:
            self.say(f"{post.node.url} answers again.")
        post.answering, post.checked, post.dead, post.first_asked = True, True, False, None
        post.others = survey.active - post.jobs.keys()
        for stray in self.strays(post):
            # A node that comes back may still be at a site that was taken from it.
            if stray.key in self.keys and stray.job not in post.cancelled:
                with contextlib.suppress(NodeDownError):
                    post.node.cancel(stray.job)
                    post.cancelled.add(stray.job)
        for job, result in survey.ended.items():
            if site := post.jobs.pop(job, None):
                yield from self.settle(site, result or {"status": "failed", "error": NO_RESULT}, cut_short=not result)

    def strays(self, post: Post) -> list[Placement]:
        """Jobs that this journal placed on the node, which still run there and are no longer followed."""
        return [self.journal.unsettled[job] for job in post.others if job in self.journal.unsettled]

    def settle(self, site: Site, result: dict[str, Any], *, cut_short: bool) -> Iterator[Placement]:
        placement = replace(self.journal.latest[site.key], result=result)
        self.journal.record(placement)
        self.attempts[site.key] += 1
        if (cut_short or result["status"] == "interrupted") and self.attempts[site.key] < ATTEMPTS:
            self.queue(site)
        else:
            yield placement

    def bury(self, post: Post) -> None:
        post.dead, post.answering = True, False
        moving = f", so its {counted(len(post.jobs), 'site')} will go to another node" if post.jobs else ""
        self.say(f"{post.node.url} does not answer ({post.silence}){moving}.")
        for site in post.jobs.values():
            self.queue(site)
        post.jobs.clear()
        post.others.clear()

    def place_all(self) -> None:
        busy = {site.host for post in self.posts.values() for site in post.jobs.values()}
        busy |= {stray.host for post in self.posts.values() for stray in self.strays(post)}
        emptied = []
        for host, sites in self.waiting.items():
            if not (free := [post for post in self.posts.values() if self.has_room(post)]):
                break
            if host not in busy and (post := self.choose(sites[0], free)):
                self.place(sites.popleft(), post)
                emptied += [] if sites else [host]
        for host in emptied:
            del self.waiting[host]

    def has_room(self, post: Post) -> bool:
        return post.answering and not post.asking and len(post.jobs) < self.policy.per_node

    def choose(self, site: Site, free: list[Post]) -> Post | None:
        """A site waits for the node that holds its store, while that one lives. Any other goes to the least busy."""
        earlier = self.journal.latest.get(site.key)
        home = self.posts.get(earlier.node) if earlier else None
        if home and not home.dead:
            return home if home in free else None
        return min(free, key=lambda post: post.load)

    def place(self, site: Site, post: Post) -> None:
        earlier = self.journal.latest.get(site.key)
        unfinished = earlier and not (earlier.result and earlier.result["status"] == "done")
        job = uuid.uuid4().hex
        # Written first: if the answer is lost, the next survey tells whether the node took the job.
        self.journal.record(Placement(site.key, site.host, post.node.url, job))
        post.jobs[job] = site
        try:
            post.node.schedule(job, site.arguments | ({"resume": "true"} if unfinished else {}))
        except NodeDownError as error:
            post.answering, post.silence = False, str(error)


def in_background[T](function: Callable[..., T], *arguments: object) -> Future[T]:
    """So that a silent node holds up no other. An executor's threads would also hold up Ctrl-C."""
    future: Future[T] = Future()

    def work() -> None:
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future
