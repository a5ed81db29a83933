// Runs in each rendered page before the page's own scripts. tab.py calls `__webfold`.
(() => {
  const SHORT_TIMER = 1000, LONG_TIMER = 5000, TIMER_CHAIN = 3;
  const NO_TEXT = new Set(["script", "style", "noscript", "template"]);
  const CHROME = new Set(["nav", "header", "footer", "aside"]);
  const { setTimeout, setInterval, clearTimeout } = window;

  // A page that has set a timer may be about to write. One that keeps setting the next is only polling.
  const timers = new Map();
  let chain = 0;
  const watched = (start, repeats) => (handler, delay, ...rest) => {
    if (typeof handler !== "function" || delay > LONG_TIMER) return start(handler, delay, ...rest);
    const depth = chain + 1;
    const id = start(() => {
      if (!repeats) timers.delete(id);
      chain = repeats ? TIMER_CHAIN : depth;
      try { handler.apply(window, rest); } finally { chain = 0; }
    }, delay);
    timers.set(id, !repeats && !(delay > SHORT_TIMER) && depth <= TIMER_CHAIN);
    return id;
  };
  window.setTimeout = watched(setTimeout, false);
  window.setInterval = watched(setInterval, true);
  window.clearTimeout = window.clearInterval = (id) => { timers.delete(id); clearTimeout(id); };

  let leaving = false;
  window.navigation?.addEventListener("navigate", (event) => { leaving ||= !event.destination.sameDocument; });

  // The children that a reader sees: those of an open shadow root, and what fills each slot.
  const shown = (node) => {
    if (node.shadowRoot) return node.shadowRoot.childNodes;
    const slotted = node.localName === "slot" ? node.assignedNodes() : [];
    return slotted.length ? slotted : node.childNodes;
  };

  const measure = () => {
    let all = 0, own = 0, start = "";
    const walk = (parent, inChrome, inMain) => {
      for (const node of shown(parent)) {
        if (node.nodeType === Node.TEXT_NODE) {
          const text = node.data.trim();
          all += text.length;
          if (!inChrome && text) {
            if (own < 200) start += text.slice(0, 200) + " ";
            own += text.length;
          }
        } else if (node.nodeType === Node.ELEMENT_NODE && !NO_TEXT.has(node.localName)) {
          const isChrome = CHROME.has(node.localName) || (node.localName === "a" && !inMain);
          walk(node, inChrome || isChrome, inMain || node.localName === "main" || node.localName === "article");
        }
      }
    };
    if (document.body) walk(document.body, false, false);
    return {
      text: all,
      own_text: own,
      start,
      loaded: document.readyState === "complete",
      leaving,
      timers: timers.size > 0,
      short_timers: [...timers.values()].includes(true),
    };
  };

  // The copy is made in a document that runs nothing, so no custom element is built a second time.
  const snapshot = (asked, limit) => {
    const inert = document.implementation.createHTMLDocument("");
    const copy = (parent, into) => {
      for (const node of shown(parent)) {
        if (node.localName === "slot") copy(node, into);
        else if (node.localName !== "noscript") copy(node, into.appendChild(inert.importNode(node)));
      }
      return into;
    };
    const root = copy(document.documentElement, inert.importNode(document.documentElement));
    if (new URL(asked).pathname !== location.pathname && !root.querySelector("base[href]")) {
      const base = inert.createElement("base");
      base.setAttribute("href", location.pathname);
      (root.querySelector("head") ?? root).prepend(base);
    }
    // Docsify writes an anchor as `#/page?id=anchor`, which would have the page rendered again for each heading.
    for (const link of window.$docsify ? root.querySelectorAll('a[href*="?id="]') : []) {
      link.setAttribute("href", link.getAttribute("href").replace(/^(#\/[^?]*)\?id=[^&]*$/, "$1"));
    }
    const html = "<!doctype html>" + root.outerHTML;
    // The page stays in its tab until the next one comes, and must not go on working there.
    for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);
    window.setTimeout = window.setInterval = window.requestAnimationFrame = () => 0;
    window.fetch = () => new Promise(() => {});
    return { url: location.href, html: html.length > limit ? null : html.toWellFormed() };
  };

  // A screen at a time, since content in the middle may wait to be seen too. Says whether anything moved.
  const scroll = async (screens) => {
    const scrolls = (box) => box.clientHeight > innerHeight / 3 && box.scrollHeight > box.clientHeight + 1;
    const inner = [...document.querySelectorAll("body, body *")]
      .filter((box) => scrolls(box) && /auto|scroll/.test(getComputedStyle(box).overflowY));
    const boxes = [document.scrollingElement, ...inner].filter(Boolean);
    const position = () => boxes.reduce((sum, box) => sum + box.scrollTop, 0);
    const first = position();
    for (let last = -1; screens-- > 0 && position() !== last; ) {
      last = position();
      for (const box of boxes) box.scrollBy({ top: Math.min(box.clientHeight, innerHeight), behavior: "instant" });
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    }
    if (position() !== first) return true;
    dispatchEvent(new Event("scroll"));  // A page that is shorter than the window may wait for one all the same.
    return false;
  };

  Object.defineProperty(window, "__webfold", { value: Object.freeze({ measure, snapshot, scroll }) });
  // These would open connections or windows of their own, or keep state that outlives the page.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) delete window[name];
  window.open = () => null;
})();
