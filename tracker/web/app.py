"""The routes. Each is built from the players' view, and none writes."""

from hmac import compare_digest

from flask import Flask, Response, abort, request
from markupsafe import Markup

from tracker.campaign.store import Campaign
from tracker.errors import TrackerError
from tracker.pages import live, site
from tracker.pages.press import Press


def create_app(campaign: Campaign, key: str) -> Flask:
    app = Flask(__name__, static_folder=None)

    def press(given: str) -> Press:
        if not compare_digest(given.encode(), key.encode()):
            abort(404)
        return Press(campaign, gm=False, linked=True)

    @app.get("/<given>/")
    def table(given: str) -> str:
        players = press(given)
        return "".join(players.render("live", feed=Markup(live.feed(players))))

    @app.get("/<given>/feed")
    def feed(given: str) -> str:
        return live.feed(press(given))

    @app.get("/<given>/<name>")
    def page(given: str, name: str) -> str:
        return "".join(site.page(press(given), name) or abort(404))

    @app.errorhandler(TrackerError)
    def unavailable(error: TrackerError) -> tuple[str, int]:
        campaign.notify(str(error))  # it may name a path or a character, so only the GM is told
        return "The campaign cannot be read just now.", 503

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(
            {
                "Cache-Control": "no-cache",
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
            }
        )
        if response.status_code == 200:
            response.add_etag()  # of the bytes alone, so a secret entry does not move it
            response.make_conditional(request)
        return response

    return app
