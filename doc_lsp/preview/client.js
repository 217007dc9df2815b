// Keeps a page of the preview up to date. The server sends any of these:
//
//   html, version, saves   The page with marks on its elements, or null if no document stands for it
//   problem, progress      Text for the bar at the bottom
//   cursor, isNew          The mark of the element that the editor's cursor is in
//   document               The page that the editor has turned to
//
// The theme's scripts change the page. So a new version is compared with the last version, not with the page,
// and only the difference is carried over.

(() => {
  const MARK = "data-doc-lsp";
  const RECONNECT_MILLISECONDS = 1000;
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const root = new URL("..", script.src);
  const status = { problem: script.dataset.problem ?? "", progress: "" };
  script.remove();

  /** @type {WeakMap<Node, Node>} For each node of the last version, the one on the screen. */
  const shown = new WeakMap();
  /** @type {Node} */
  let last = document.body.cloneNode(true);
  /** @type {(Node | undefined)[]} By mark. */
  let marked = [];
  /** @type {{ resources: string, saves: number } | undefined} */
  let loaded;
  /** @type {WebSocket} */
  let socket;

  /** @type {(old: Node, next: Node, onScreen?: Node) => void} Pairs two trees that are about the same. */
  function pair(old, next, onScreen = shown.get(old)) {
    if (onScreen) {
      shown.set(next, onScreen);
    }
    let candidate = old.firstChild;
    for (const child of next.childNodes) {
      let match = candidate;
      while (match && match.nodeName !== child.nodeName) {
        match = child instanceof Element ? match.nextSibling : null;
      }
      if (match) {
        pair(match, child, onScreen === old ? match : undefined);
        candidate = match.nextSibling;
      }
    }
  }

  /** @type {(node: Node) => Node} */
  function copyForScreen(node) {
    const copy = document.importNode(node, true);
    pair(copy, node, copy);
    return copy;
  }

  /** @type {(old: Node, next: Node) => boolean} It fails where a script has taken the old node away. */
  function patch(old, next) {
    const onScreen = /** @type {Element | undefined} */ (shown.get(old));
    if (!onScreen?.isConnected) {
      return false;
    }
    shown.set(next, onScreen);
    if (old.nodeName === next.nodeName && old instanceof Element && next instanceof Element) {
      patchAttributes(old, next, onScreen);
      if (patchChildren(old, next, onScreen)) {
        return true;
      }
    }
    if (onScreen === document.body) {
      return false;
    }
    onScreen.replaceWith(copyForScreen(next));
    return true;
  }

  /** @type {(old: Element, next: Element, onScreen: Element) => void} */
  function patchAttributes(old, next, onScreen) {
    for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
      const value = next.getAttribute(name);
      if (value === null) {
        onScreen.removeAttribute(name);
      } else if (value !== old.getAttribute(name)) {
        onScreen.setAttribute(name, value);
      }
    }
  }

  /** @type {(old: Node, next: Node, onScreen: Element) => boolean} */
  function patchChildren(old, next, onScreen) {
    const [olds, nexts] = [[...old.childNodes], [...next.childNodes]];
    /** @type {Node | undefined} */
    let following;
    while (olds.length && olds[olds.length - 1].isEqualNode(nexts[nexts.length - 1] ?? null)) {
      following = /** @type {Node} */ (olds.pop());
      pair(following, /** @type {Node} */ (nexts.pop()));
    }
    while (olds.length && nexts.length) {
      const [one, other] = /** @type {Node[]} */ ([olds.shift(), nexts.shift()]);
      if (one.isEqualNode(other)) {
        pair(one, other);
      } else if (!patch(one, other)) {
        return false;
      }
    }
    const anchor = following ? shown.get(following) : null;
    const isInPlace = (/** @type {Node | undefined} */ node) => node?.parentNode === onScreen;
    if (
      (nexts.length && anchor !== null && !isInPlace(anchor)) ||
      !olds.every((node) => isInPlace(shown.get(node)))
    ) {
      return false;
    }
    olds.forEach((node) => onScreen.removeChild(/** @type {Node} */ (shown.get(node))));
    nexts.forEach((node) => onScreen.insertBefore(copyForScreen(node), anchor ?? null));
    return true;
  }

  /** @type {(page: Document) => string} */
  function resourcesOf(page) {
    const elements = [...page.querySelectorAll("script[src], link[rel=stylesheet]")];
    return elements.map((element) => element.getAttribute("src") ?? element.getAttribute("href")).join();
  }

  /** @type {(html: string, version: string, saves: number) => void} */
  function update(html, version, saves) {
    const page = new DOMParser().parseFromString(html, "text/html");
    const elements = [...page.body.querySelectorAll(`[${MARK}]`)];
    const marks = elements.map((element) => Number(element.getAttribute(MARK)));
    elements.forEach((element) => element.removeAttribute(MARK));
    const resources = resourcesOf(page);
    if (!loaded && version === script.dataset.version) {
      pair(last, page.body);
    } else if (!isPage() || resources !== (loaded?.resources ?? resources) || !patch(last, page.body)) {
      location.reload();
      return;
    } else {
      document.title = page.title;
      /** @type {any} */ (window).MathJax?.typesetPromise?.();
    }
    if (loaded && saves !== loaded.saves) {
      for (const image of [...document.images].filter(({ src }) => src.startsWith(root.href))) {
        image.src = `${image.src.split("?")[0]}?${saves}`;
      }
    }
    [last, loaded, marked] = [page.body, { resources, saves }, []];
    elements.forEach((element, index) => (marked[marks[index]] = shown.get(element)));
  }

  function isPage() {
    return !["", "absent", "file"].includes(script.dataset.version ?? "");
  }

  /** @type {(mark: number | null) => void} */
  function reveal(mark) {
    const element = /** @type {Element | undefined} */ (marked[mark ?? -1]);
    const top = element?.getBoundingClientRect().top ?? 0;
    // Many themes have a header that covers the top of the window.
    if (element && (top < Math.min(innerHeight * 0.1, top + scrollY) || top > innerHeight * 0.85)) {
      element.scrollIntoView({ block: "start", behavior: "instant" });
      scrollBy({ top: element.getBoundingClientRect().top - innerHeight / 3, behavior: "instant" });
    }
  }

  const bar = document.createElement("pre");
  bar.id = "doc-lsp-status";
  bar.role = "status";
  bar.style.cssText = `all: initial; position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 40vh;
    overflow: auto; padding: 8px 12px; font: 13px/1.4 monospace; white-space: pre-wrap; color: white`;

  function showStatus() {
    const lead = isPage() ? "This is the last good page.\n" : "";
    bar.textContent = status.progress
      ? `Sphinx: ${status.progress}`
      : status.problem && lead + status.problem;
    bar.style.background = status.progress ? "#24507a" : "#8b1f1f";
    bar.style.display = bar.textContent ? "block" : "none";
  }

  /** @type {(message: any) => void} */
  function receive(message) {
    if (message.html) {
      update(message.html, message.version, message.saves);
    } else if (message.html === null && !script.dataset.version) {
      location.reload();
    }
    if (message.document) {
      location.href = new URL(
        `${message.document.split("/").map(encodeURIComponent).join("/")}.html`,
        root,
      ).href;
    }
    if ("cursor" in message && !(message.isNew && (location.hash || scrollY))) {
      reveal(message.cursor);
    }
    status.problem = message.problem ?? status.problem;
    status.progress = message.progress ?? status.progress;
    showStatus();
  }

  function connect() {
    const address = new URL("socket", script.src);
    address.protocol = address.protocol.replace("http", "ws");
    address.searchParams.set("document", script.dataset.document ?? "");
    socket = new WebSocket(address);
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = () => {
      receive({ problem: "The preview has stopped.", progress: "" });
      setTimeout(connect, RECONNECT_MILLISECONDS);
    };
  }

  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const link = target.closest("a");
    if (link?.href && !link.href.startsWith(root.href) && window !== window.top) {
      // An editor's frame shows no other site.
      event.preventDefault();
      socket.send(JSON.stringify({ link: link.href }));
    } else if (!target.closest("a, button, input, label, summary") && getSelection()?.isCollapsed) {
      const mark = event
        .composedPath()
        .map((node) => marked.indexOf(/** @type {Node} */ (node)))
        .find((each) => each >= 0);
      socket.send(JSON.stringify({ click: mark }));
    }
  });
  pair(document.body, last, document.body);
  document.documentElement.append(bar);
  showStatus();
  connect();
})();
