"""`report`: what the page says, and how a browser shows it."""

import gzip
import html
import json
import re
import shutil
import subprocess
import unittest

from support import RECORDED, RELEASED, CommandTest, load_results, python_with

# Shows the report in a frame as narrow as a phone, and writes down what became of it.
PROBE = """<iframe width="360" height="640" srcdoc="{page}"></iframe><pre></pre><script>
onload = () => {{
  const page = frames[0].document, images = [...page.images];
  document.querySelector("pre").textContent = JSON.stringify({{
    images: images.length, shown: images.filter(image => image.naturalWidth > 0).length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scripts: page.scripts.length, note: page.querySelector(".note strong").textContent }});
  document.querySelector("iframe").remove();
}}</script>"""
LABEL = "<script>alert(1)</script>"


def keep_only(run, workload):
    for key in ("cases", "verdicts", "ratios", "peers", "break_evens"):
        run[key] = [entry for entry in run[key] if entry["workload"] == workload]
    run["benchmarks"] = []
    return run


class Report(CommandTest):
    def report(self, *arguments):
        self.offbench("report", *arguments, "--out", "page.html", env={"OFFBENCH_PYTHON": self.python})
        return (self.folder / "page.html").read_text()

    def setUp(self):
        super().setUp()
        self.python = python_with("matplotlib", "jinja2")

    def browse(self, page):
        browser = shutil.which("chromium") or self.skipTest("chromium isn't installed")
        (self.folder / "probe.html").write_text("<meta charset=utf-8>" + PROBE.format(page=html.escape(page)))
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom"]
        command = [
            browser,
            *options,
            f"--user-data-dir={self.folder / 'profile'}",
            (self.folder / "probe.html").as_uri(),
        ]
        shown = subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout
        return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", shown)[1]))

    def test_a_gpu_run_shows_everything_offline_and_names_stay_text(self):
        run = keep_only(load_results(RECORDED), "frontier")
        run["context"]["label"] = LABEL
        for entry in run["cases"] + run["verdicts"] + run["ratios"]:
            entry["params"]["input"] = "$\\frac{<b>$.png"
        run["cases"][0].update(status="wrong", reason="cell <3> is off")
        page = self.report(self.save("run.json", run))
        self.assertRegex(
            page, r"frontier</a>: The GPU wins from about [\d×]+ \([\d×]+ to [\d×]+\) \(round-trip, pageable\)"
        )
        for caption in ("Pay-off by size", "Time against size", "Where the time goes", "Share of the ceiling"):
            self.assertIn(f"<figcaption>{caption}", page)
        for caption in ("omp-target against cuda", "Against the peers", "The active share", "The result"):
            self.assertIn(f"<figcaption>{caption}", page)
        self.assertIn("cell &lt;3&gt; is off", page)
        self.assertNotRegex(page, "<script|<b>")
        self.assertEqual(set(re.findall(r'(?:src|href)="(#|[a-z]+)', page)), {"#", "data"})
        figures = page.count("<figure>")
        self.assertEqual(
            self.browse(page), {"images": figures, "shown": figures, "overflow": 0, "scripts": 0, "note": LABEL}
        )

    def test_a_run_without_a_gpu_and_then_with_a_recorded_one(self):
        point = ["--set", "height=300", "--set", "boundary=wrap", "--set", "weights=ramp", "--sweep", "width=300"]
        self.results("stencil", *point, "--variant", "serial", "--scenario", "resident")
        page = self.report("run.json", "--plots", "plots")
        self.assertIn("No GPU was measured; serial/", page)
        self.assertIn("--gpu-from", page)
        for kind in ("svg", "png"):
            self.assertEqual(len(list((self.folder / "plots").glob(f"*.{kind}"))), page.count("<figure>"))
        self.refused("report", "run.json", "--out", "run.json", saying="choose another name")

        (self.folder / "h100.json").write_bytes(gzip.decompress(RELEASED.read_bytes()))
        page = self.report("run.json", "--gpu-from", "h100.json")
        self.assertIn("combined: the CPU of run, the GPU of", page)
        self.assertNotIn("No GPU was measured", page)


if __name__ == "__main__":
    unittest.main()
