"""Drives Chromium and Firefox alike, through WebDriver. Neither fetches a driver, or can look up a host."""

import os
import shutil

import pytest
from children import HANG
from selenium import webdriver
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

PHONE, DESKTOP = 390, 1280
PROGRAMS = {
    "chromium": (["chromium", "chromium-browser", "google-chrome"], "chromedriver"),
    "firefox": (["firefox-esr", "firefox"], "geckodriver"),
}
WATCH = """() => {
  window.trouble = [];
  addEventListener("error", (event) => trouble.push(event.message ?? `${event.target.tagName} did not load`), true);
  addEventListener("securitypolicyviolation", (event) => trouble.push(`${event.blockedURI} was blocked`));
}"""
TEXTS = """
  return [...document.querySelectorAll(arguments[0])]
    .filter((each) => each.checkVisibility({visibilityProperty: true}))
    .map((each) => each.innerText ?? each.textContent);
"""
MIDDLE = """
  const box = () => arguments[0].getBoundingClientRect();
  if (box().top < 0 || box().bottom > innerHeight) scrollBy(0, box().top - innerHeight / 2);
  const {x, y, width, height} = box();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
"""


def _chromium(program, driver, profile):
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program, True
    flags = ["headless", "disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update"]
    flags += ["host-resolver-rules=MAP * ~NOTFOUND", f"user-data-dir={profile}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox(program, driver, profile):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    for argument in "-headless", "-profile", str(profile):
        options.add_argument(argument)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("browser.startup.page", 3)  # Restores the last session.
    # `emulate` runs in the browser's own window.
    return webdriver.Firefox(options, webdriver.FirefoxService(driver, service_args=["--allow-system-access"]))


class Browser:
    """One tab, whose elements are named by CSS selectors."""

    def __init__(self, name, folder):
        programs, driver = PROGRAMS[name]
        self.paths = next(filter(None, map(shutil.which, programs)), None), shutil.which(driver)
        if not all(self.paths):
            pytest.skip(f"the page's tests in {name} need `{programs[0]}` and `{driver}` on PATH")
        self.name, self.folder, self.opened = name, folder, 0
        self.start()

    def start(self):
        (profile := self.folder / "profile").mkdir(exist_ok=True)
        self.driver = {"chromium": _chromium, "firefox": _firefox}[self.name](*self.paths, profile)
        self.driver.command_executor.client_config.timeout = HANG
        self.driver.set_page_load_timeout(HANG)
        self.driver.set_script_timeout(HANG)
        self.driver.script.pin(WATCH)

    def open(self, html, width=PHONE, unfold=True):
        """Shows HTML from a file of its own, as a reader who has not seen it before would."""
        self.opened += 1
        self.file = self.folder / f"{self.opened}.html"
        self.file.write_text(html, encoding="utf-8")
        self.resize(width)
        self.driver.get(self.file.as_uri())
        if unfold:
            self.unfold()
        return self

    def unfold(self):
        self.run("document.querySelectorAll('details').forEach((each) => (each.open = true))")

    def restore(self):
        """Ends Firefox, which brings the tab back when it starts again.

        Headless Chromium restores no session. Back stands in: as Chromium caches no page from a file, that too builds
        the page anew from what was saved of it.
        """
        if self.name == "chromium":
            return self.come_back()
        self.driver.quit()
        self.start()
        self.wait("return location.protocol === 'file:' && document.readyState === 'complete'")

    def come_back(self):
        self.driver.get("data:text/html,Elsewhere")
        self.driver.back()

    def reload(self):
        self.driver.refresh()

    def resize(self, width, height=800):
        viewport = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport)

    def emulate(self, media="screen", theme="light"):
        if self.name == "chromium":
            features = [{"name": "prefers-color-scheme", "value": theme}]
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
        else:
            with self.driver.context("chrome"):
                tab = "gBrowser.selectedBrowser.browsingContext"
                self.run(f"{tab}.mediumOverride = '{media}'; {tab}.prefersColorSchemeOverride = '{theme}'")
        self.wait(
            f"return matchMedia('print, (prefers-color-scheme: {theme})').matches && matchMedia('{media}').matches"
        )

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait(self, script):
        WebDriverWait(self.driver, HANG, 0.05).until(lambda _: self.run(script))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """The text of each such element that is on show."""
        return self.run(TEXTS, selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def style(self, selector, name):
        return self.run("return getComputedStyle(arguments[0])[arguments[1]]", self.one(selector), name)

    def click(self, target):
        """Clicks an element's middle, and returns that place."""
        place = self.run(MIDDLE, self.one(target) if isinstance(target, str) else target)
        self.click_at(*place)
        return place

    def click_at(self, x, y):
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def choose(self, selector, *words):
        """Picks a word in each such menu."""
        for menu, word in zip(self.all(selector), words):
            Select(menu).select_by_visible_text(word)

    def press(self, *keys, on=None):
        if on:
            self.run("arguments[0].focus()", self.one(on))
        webdriver.ActionChains(self.driver).send_keys(*(getattr(webdriver.Keys, key) for key in keys)).perform()
