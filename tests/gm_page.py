"""Drives the GM's page as a person does: by what is written on buttons and labels, and by squares of the map."""

import re

from playwright.sync_api import expect

from served import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

POINT_OF = """([x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(document.querySelector("footfall-map > svg").getScreenCTM());
    return [point.x, point.y];
}"""
_IS_SETTLED = """async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    return document.body.ariaBusy !== "true";
}"""


def opened(browser, link, faults, script="", **options):
    """Open a link in a new page. Whatever it logs or throws is added to `faults`.

    A failed fetch of a picture's tile is no fault, since a tile can be replaced while it is being fetched.
    """
    page = browser.new_page(reduced_motion="reduce", **options)
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "/picture/" in said.location["url"] or faults.append(said.text))
    page.add_init_script(script)
    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    return page


class GmPage:
    def __init__(self, page):
        self.page, self.input, self.form = page, page.get_by_label("The input line"), page.locator("#form")

    def part(self, name):
        return self.page.locator(f'[data-part="{name}"]')

    def shows(self, part, text):
        expect(self.part(part)).to_contain_text(text, use_inner_text=False)
        return self

    def played(self, line):
        """Wait until the page says that it played the line, and is ready for the next."""
        expect(self.part("reply").locator("p:not(.error) > code").first).to_have_text(line)
        return self.settled()

    def settled(self):
        while not self.page.evaluate(_IS_SETTLED):
            pass
        return self

    def press(self, name, within="body"):
        named = name if isinstance(name, re.Pattern) else re.compile(f"^(\\d )?{re.escape(name)}…?$")
        self.page.locator(within).get_by_role("button", name=named).first.click()
        return self.settled()

    def menu(self, title, item):
        self.page.get_by_role("navigation").get_by_text(title, exact=True).click()
        return self.press(item, "nav")

    def card(self, name):
        return self.page.locator(".card", has=self.page.locator("strong").get_by_text(name, exact=True))

    def use(self, name, verb):
        self.card(name).click()
        expect(self.part("panel").get_by_role("heading")).to_contain_text(name)
        return self.press(verb, ".panel")

    def fill(self, **values):
        for label, value in values.items():
            control = self.form.locator("label", has_text=re.compile(f"^\\s*{label.replace('_', ' ')}(?![a-z] )"))
            field = control.locator("input, select").first
            if field.evaluate("field => field.matches('select')"):
                field.select_option(value)
            elif isinstance(value, bool):
                field.set_checked(value)
            else:
                field.fill(str(value))
        return self

    def submit(self):
        return self.press("Play", "#form")

    def enter(self, line):
        self.input.fill(line)
        self.input.press("Enter")
        return self.settled()

    def point(self, x, y):
        return self.page.evaluate(POINT_OF, [x, y])

    def click_square(self, x, y):
        expect(self.form.locator("[data-picks]")).to_be_visible()
        self.page.mouse.click(*self.point(x + 0.5, y + 0.5))
        return self

    def pawn(self, name):
        return self.page.locator("footfall-map .pawn", has=self.page.locator("title").get_by_text(name, exact=True))

    def hold(self, name, x, y):
        """Drag a piece over a square, and keep hold of it."""
        self.pawn(name).hover()
        self.page.mouse.down()
        self.page.mouse.move(*self.point(x + 0.5, y + 0.5), steps=4)
        return self

    def drag(self, name, x, y):
        self.hold(name, x, y).page.mouse.up()
        return self.settled()

    def click_door(self, number):
        box = self.page.locator(f'[data-door="{number}"] path').bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return self.settled()

    def look_at(self, line):
        self.part("timeline").locator("button", has_text=line).first.click()
        expect(self.part("panel").get_by_role("heading")).to_contain_text("Line #")
        return self
