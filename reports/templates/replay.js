{
  const figure = document.currentScript.previousElementSibling;
  const [board, choice, list] = ["svg", "select", "p"].map((tag) => figure.querySelector(tag));
  // Each position has its 64 squares from a8 to h1, and the two squares of the move that led to it.
  let positions, shown, pause;

  const index = (name) => (8 - name[1]) * 8 + name.charCodeAt(0) - 97;

  // The referee has checked the move, so only castling, en passant and promotion need a thought.
  function after(before, move) {
    const squares = [...before], from = index(move), to = index(move.slice(2)), piece = squares[from];
    if (/p/i.test(piece) && (from - to) % 8 && squares[to] === ".") squares[from - (from % 8) + (to % 8)] = ".";
    if (/k/i.test(piece) && Math.abs(to - from) === 2) {
      const corner = to > from ? from + 3 : from - 4;
      [squares[(from + to) / 2], squares[corner]] = [squares[corner], "."];
    }
    squares[from] = ".";
    squares[to] = !move[4] ? piece : piece === "P" ? move[4].toUpperCase() : move[4];
    return { squares, moved: [from, to] };
  }

  function show(ply) {
    shown = Math.max(0, Math.min(ply, positions.length - 1));
    const { squares, moved } = positions[shown];
    let markup = "";
    for (let at = 0; at < 64; at++) {
      const file = at % 8, row = at >> 3, piece = squares[at], corner = `x="${file * 40}" y="${row * 40}"`;
      const fill = (kind) => `<rect class="${kind}" ${corner} width="40" height="40"/>`;
      markup += fill((file + row) % 2 ? "dark" : "light") + (moved.includes(at) ? fill("checks") : "");
      if (/^[kqrbnp]$/i.test(piece)) {
        markup += `<use href="#man-${piece.toLowerCase()}" class="${piece < "a" ? "white" : "black"}" ${corner}/>`;
      }
      if (file === row) {
        markup += `<text x="${file * 40 + 20}" y="334">${"abcdefgh"[file]}</text><text x="-9" y="${row * 40 + 24}">${8 - row}</text>`;
      }
    }
    board.innerHTML = markup;
    [...list.children].forEach((button, at) => button.setAttribute("aria-current", at + 1 === shown));
    list.scrollTop = (list.children[shown - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  function load(shownPly) {
    const { fen, coordinates, san } = choice.selectedOptions[0].dataset;
    const fields = fen.split(" "), words = (text) => text.split(" ").filter(Boolean);
    const squares = [...fields[0].replace(/\d/g, (gap) => ".".repeat(gap)).replaceAll("/", "")];
    positions = [{ squares, moved: [] }];
    for (const move of words(coordinates)) positions.push(after(positions.at(-1).squares, move));
    const first = 2 * fields[5] + (fields[1] === "b");
    list.replaceChildren();
    words(san).forEach((move, at) => {
      const button = document.createElement("button"), ply = first + at;
      button.textContent = (ply % 2 === 0 ? `${ply / 2}. ` : at ? "" : `${ply >> 1}… `) + move;
      button.addEventListener("click", () => go(at + 1));
      list.append(button);
    });
    show(shownPly);
  }

  // The address names the game and the ply, as in #game=2&ply=15.
  function followAddress() {
    const place = new URLSearchParams(location.hash.slice(1));
    const game = choice.options[place.get("game") - 1];
    if (game) game.selected = true;
    if (game || !positions) load(/^\d+$/.test(place.get("ply")) ? Number(place.get("ply")) : Infinity);
  }

  // Browsers limit how often the address may change, so it waits for a pause.
  function updateAddress() {
    clearTimeout(pause);
    pause = setTimeout(() => history.replaceState(null, "", `#game=${choice.selectedIndex + 1}&ply=${shown}`), 100);
  }

  function go(ply) {
    show(ply);
    updateAddress();
  }

  choice.addEventListener("change", () => {
    load(Infinity);
    updateAddress();
  });
  for (const button of figure.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => go(shown + Number(button.dataset.step)));
  }
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey || event.target.matches?.("input")) return;
    // In the chooser, the key would otherwise pick another game.
    event.preventDefault();
    go(shown + step);
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}
