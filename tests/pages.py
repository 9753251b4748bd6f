"""What the tests of the recap's page share: lines to play, and scripts that question the page in any browser."""

HEIST = (
    *('start "Vault" rules=tokens', "map 8x4", "add pc Vex", "add npc Guard perception=3 alertness=3"),
    *("place Vex 0,0", "place Guard 7,3", "secret add npc Spy", "place Spy 5,0"),
    *("note Rain falls.", "Vex dash past Guard to=3,1 roll=3 Spy.roll=0", "Vex spend", "remove Guard"),
)

FORTRESS = (
    *('start "Fortress" rules=tokens', "map 60x60", "add pc Vex at=2,2", "add pc Orn at=55,55", "add npc Guard x20"),
    *(f"place g{number} {10 + number},{20 + number}" for number in range(1, 21)),
    *("Vex sneak to=3,3 roll=9", f"note {'A very long story. ' * 40}", "Orn sneak to=54,54 roll=9"),
)

ARABIC = ("start Market rules=none", "add pc Vex", "track Vex ذهب=3", "round", "set Vex ذهب=9")

PAWNS = """() => Object.fromEntries([...document.querySelectorAll("footfall-map .pawn")].map(
    (pawn) => [pawn.querySelector("title").textContent, pawn.closest("[data-at]").dataset.at]))"""

PAWN_ON_SCREEN = """(name) => {
    const pawn = document.querySelector(`[data-key="pc:${name}"] .body`).getBoundingClientRect();
    const map = document.querySelector("footfall-map").getBoundingClientRect();
    const inside = pawn.left >= map.left && pawn.right <= map.right && pawn.top >= map.top && pawn.bottom <= map.bottom;
    return inside ? Math.round(pawn.width) : 0;
}"""
"""A script that gives how wide a PC is drawn, in pixels, or 0 if it is outside the map's frame."""

SQUARES_ACROSS = """() => document.querySelector("footfall-map > svg").viewBox.baseVal.width"""

TOPS = """() => [".stage", ".controls", ".party"].map((part) => document.querySelector(part).offsetTop)"""

AS_READ = """(selector) => {
    const letters = [];
    const texts = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        for (const found of text.data.matchAll(/[0-9→]/g)) {
            const range = new Range();
            range.setStart(text, found.index);
            range.setEnd(text, found.index + 1);
            letters.push([[...range.getClientRects()].find((box) => box.width).left, found[0]]);
        }
    }
    return letters.sort((a, b) => a[0] - b[0]).map(([, letter]) => letter).join("");
}"""
"""A script that gives the digits and arrows of one line, in their order on the screen from left to right."""
