"""Commands that serve a base, and the demo."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from ibid.cli.app import columns, command, group, open_base, options, print_json, progress_bars, show, warn
from ibid.cli.reading import hits_text
from ibid.errors import IbidError, UsageError

token = group("token", "Create, list and revoke the tokens that REST and MCP ask for.")


@command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on; by default 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8765.")] = None,
) -> None:
    """Serve REST, and MCP at /mcp."""
    from ibid.serve.server import listen, run

    with open_base() as base:
        base.settings = base.settings.model_copy(
            update={key: value for key, value in (("host", host), ("port", port)) if value}
        )
        url, listener = base.settings.base_url, listen(base.settings)
        base.warm_up()
        link = None if base.tokens() else f"{url}/signin?token={base.create_token('first')}"
        warn(f"Serving {base.folder} at {url}; MCP is at {url}/mcp")
        if options.json:
            print_json({"url": url, "signin": link})
        elif link:
            print(
                f"This link signs a browser in, and is shown only once. Its token also works as a bearer token.\n{link}"
            )
        print(end="", flush=True)
        run(base, listener)


@command()
def mcp() -> None:
    """Serve MCP over standard input and output."""
    from ibid.serve.mcp import mcp_server

    with open_base() as base:
        mcp_server(base).run("stdio")


@command("create", token)
def create_token(name: str) -> None:
    """Make a token. It is shown only now."""
    with open_base() as base:
        secret = base.create_token(name)
    show({"token": secret, "name": name}, secret)


@command("list", token)
def list_tokens() -> None:
    """List the tokens by name."""
    with open_base() as base:
        found = base.tokens()
    show(
        found,
        columns(
            [
                ("NAME", "CREATED", "REVOKED"),
                *((t.name, t.created_at.date(), t.revoked_at and t.revoked_at.date()) for t in found),
            ]
        ),
    )


@command("revoke", token)
def revoke_token(name: str) -> None:
    """End a token, at once."""
    with open_base() as base:
        base.revoke_token(name)
    show({"revoked": name}, f"{name} is revoked.")


@command()
def demo() -> None:
    """Build a sample base, search it, and say how to serve it."""
    from ibid.demo import QUESTIONS, write_samples

    # Never the base that happens to be nearest: the samples' figures are made up.
    options.base = options.base or Path(os.environ.get("IBID_BASE") or "ibid-demo")
    with open_base(create=True) as base:
        samples = write_samples(base.folder / "samples")
        if {document.name for document in base.documents().documents} - {path.name for path in samples}:
            raise UsageError(f"{base.folder} holds real documents. Give the demo a folder of its own with --base.")
        with progress_bars() as progress:
            report = base.add(samples, progress=progress)
        if not report.complete:
            raise IbidError("; ".join(f"{file.path}: {file.reason}" for file in report.files if file.reason))
        results = {question: base.search(question, k=2) for question in QUESTIONS}
    parts = [f"? {question}\n{hits_text(result)}" for question, result in results.items()]
    where = shlex.quote(str(options.base))
    parts.append(
        f"The links work once you run:  ibid serve --base {where}\nAsk more with:  ibid search --base {where} "
        '"QUESTION"'
    )
    show(
        {
            "base": str(base.folder),
            "searches": [{"query": query, **result.model_dump(mode="json")} for query, result in results.items()],
        },
        "\n\n".join(parts),
    )
