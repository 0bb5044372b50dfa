"""Imports, exports and releases on the published corpus, repeated 10 and 100 times.

python -m benchmarks.files [COPIES...]
"""

import csv
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import httpx

from benchmarks.installation import ANNOTATOR_FILES, CORPUS, Installation, wait_until

CROWD = 200
OPEN_A_STUDY = """
from accounts.models import User
from annotation import studies
from annotation.models import Study
live = studies.create_study(Study(name="Live", collection=Study.objects.get().collection))
studies.add_annotator(live, User.objects.get())
print(live.pk)
"""


def write_copies(folder: Path, copies: int) -> tuple[Path, Path]:
    """A file of arguments, and one of their answers spread over a crowd."""
    tables = []
    for path in ANNOTATOR_FILES:
        with path.open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        tables.append(rows)
    paths = folder / f"arguments-{copies}.csv", folder / f"answers-{copies}.csv"
    with paths[0].open("w", newline="") as first, paths[1].open("w", newline="") as second:
        arguments, answers = csv.writer(first), csv.writer(second)
        arguments.writerow(header[:4])
        answers.writerow(["annotator", *header])
        for copy in range(copies):
            for number, rows in enumerate(zip(*tables, strict=True)):
                key = f"{copy}-{rows[0][0]}"
                arguments.writerow([key, *rows[0][1:4]])
                for offset, row in enumerate(rows):
                    answers.writerow([f"p{(number + copy + 67 * offset) % CROWD}", key, *row[1:]])
    return paths


def command(installation: Installation, *arguments: object) -> dict:
    """Includes starting Python and Django."""
    started = time.perf_counter()
    _, status, usage = os.wait4(installation.start(*arguments).pid, 0)
    if status:
        raise RuntimeError(installation.log.read_text())
    return {
        "seconds": round(time.perf_counter() - started, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_mb": usage.ru_maxrss // 1024,
    }


def median_seconds(client: httpx.Client, address: str, times: int = 5) -> float:
    taken = []
    for _ in range(times):
        started = time.perf_counter()
        with client.stream("GET", address) as response:
            response.raise_for_status()
            for _ in response.iter_raw():
                pass
        taken.append(time.perf_counter() - started)
    return round(statistics.median(taken), 3)


def longest_save(installation: Installation, client: httpx.Client, study: int, *importing) -> float:
    """The longest that one annotator waits to save while the import runs."""
    assignment = client.post(f"/api/v1/studies/{study}/next/", json={}).json()["id"]
    process, longest = installation.start(*importing), 0.0
    while process.poll() is None:
        started = time.perf_counter()
        client.put(
            f"/api/v1/assignments/{assignment}/answer/", json={"rating": 3}
        ).raise_for_status()
        longest = max(longest, time.perf_counter() - started)
        time.sleep(0.1)
    if process.returncode:
        raise RuntimeError(installation.log.read_text())
    return round(longest, 2)


def upload_seconds(client: httpx.Client, path: Path) -> float:
    """From sending the file until its job is done."""
    collection = client.post("/api/v1/collections/", json={"name": path.name}).json()["id"]
    started = time.perf_counter()
    with path.open("rb") as file:
        sent = client.post(f"/api/v1/collections/{collection}/import/", files={"file": file})
    if sent.raise_for_status().status_code == 202:
        job = f"/api/v1/jobs/{sent.json()['id']}/"
        wait_until(lambda: client.get(job).json()["state"] == "done", 600)
    return round(time.perf_counter() - started, 2)


def at_scale(installation: Installation, client: httpx.Client, live: int, copies: int) -> dict:
    folder, name = installation.folder, f"x{copies}"
    arguments, answers = write_copies(folder, copies)
    exporting = ("export_corpus", "--study", name, "--strategy")
    figures = {
        label: command(installation, *words)
        for label, words in {
            "import_arguments": ("import_arguments", arguments, "--collection", f"{name} alone"),
            "import_annotations": ("import_annotations", answers, "--study", name),
            "export_raw_csv": (*exporting, "raw", "--out", "out.csv"),
            "export_raw_xlsx": (*exporting, "raw", "--out", "out.xlsx"),
            "export_raw_parquet": (*exporting, "raw", "--out", "out.parquet"),
            "export_majority": (*exporting, "majority", "--out", "out.csv"),
            "export_mace": (*exporting, "mace", "--out", "out.csv"),
            "export_majority_folds": (*exporting, "majority", "--folds", "--out", "out.csv"),
            "release": ("release_study", "--study", name, "--name", name, "--out", "out.zip"),
        }.items()
    }
    figures["upload_arguments_seconds"] = upload_seconds(client, arguments)
    figures["longest_save_seconds"] = longest_save(
        installation, client, live, "import_annotations", answers, "--study", f"{name} again"
    )
    ids = installation.python(
        "from annotation.models import Study\n"
        f"print(*Study.objects.values_list('pk', 'collection').get(name='{name}'))"
    )
    study, collection = ids.split()
    figures["page_seconds"] = {
        label: median_seconds(client, address)
        for label, address in {
            "collections": "/collections/",
            "collection": f"/collections/{collection}/",
            "collection_last": f"/collections/{collection}/?page=1000000",
            "collection_search": f"/collections/{collection}/?q=uniform",
            "collection_search_id": f"/collections/{collection}/?q=0-5",
            "collection_search_cyrillic": f"/collections/{collection}/?q=школа",
            "data": f"/studies/{study}/data/",
            "releases": f"/studies/{study}/releases/",
        }.items()
    }
    return figures


def run(sizes: tuple[int, ...] = (10, 100)) -> dict:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "data")) as installation,
    ):
        installation.run("migrate")
        figures: dict = {
            "import_published": command(installation, "import_published", "--folder", CORPUS)
        }
        [client] = installation.sign_in(["bench"], "admin", "annotator")
        live = int(installation.python(OPEN_A_STUDY))
        installation.serve()
        with client:
            figures["api_export_seconds"] = {
                f"{strategy}_{kind}": median_seconds(
                    client, f"/api/v1/studies/1/export/?strategy={strategy}&format={kind}"
                )
                for strategy, kind in (
                    *(("raw", kind) for kind in ("csv", "jsonl", "xlsx", "parquet")),
                    *(("majority", "csv"), ("mace", "csv")),
                )
            }
            for copies in sizes:
                figures[f"{2191 * copies}_arguments"] = at_scale(installation, client, live, copies)
    return figures


if __name__ == "__main__":
    print(json.dumps(run(tuple(map(int, sys.argv[1:])) or (10, 100)), indent=2))
