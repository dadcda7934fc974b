"""`report`: what the page says, and how a browser shows and prints it."""

import gzip
import html
import json
import re
import shutil
import subprocess
import unittest

from support import RECORDED, RELEASED, CommandTest, load_results, python_with, settings

# Uses the report in a frame as narrow as a phone, and writes down what became of it.
PROBE = """<iframe width="360" height="640" srcdoc="PAGE"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (selector, within = page) => [...within.querySelectorAll(selector)];
  const seen = { charts: all("figure").filter(each => each.checkVisibility()).length, scripts: page.scripts.length };
  for (const fold of all("details")) fold.open = true;
  seen.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  seen.label = page.querySelector(".run strong").textContent;

  const figure = all("figure").find(each => each.textContent.startsWith("Time against size"));
  const plot = figure.querySelector(".plot"), readout = figure.querySelector(".readout");
  const box = figure.querySelector("input[aria-label='omp plain']");
  const line = plot.querySelector(`[data-series='${box.parentNode.dataset.series}']`);
  const mark = all("use", line).at(-1).getBoundingClientRect();
  const tap = () => {
    const place = { clientX: mark.x + mark.width / 2, clientY: mark.y + mark.height / 2 };
    plot.dispatchEvent(new PointerEvent("pointerdown", place));
    return readout.checkVisibility() ? readout.textContent : "";
  };
  seen.shown = [getComputedStyle(line).display !== "none", tap()];
  box.click();
  seen.hidden = [getComputedStyle(line).display !== "none", tap()];
  seen.looks = all(".key label", figure).map(label => label.querySelector("svg").innerHTML);
  document.querySelector("pre").textContent = JSON.stringify(seen);
  document.querySelector("iframe").remove();
}</script>"""
LABEL = "<script>alert(1)</script>"


def recorded(path, wanted=bool):
    """A recorded GPU run, with only some of its entries."""
    run = load_results(path)
    for key in ("cases", "verdicts", "ratios", "peers", "break_evens"):
        run[key] = list(filter(wanted, run[key]))
    run["benchmarks"] = []
    return run


def first_page(page):
    return re.search("<main.*</main>", page, re.DOTALL)[0]


def text_of(markup):
    """What a reader sees of it, without the charts."""
    markup = re.sub("<figure>.*?</figure>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def titles(markup):
    return re.findall("<figcaption><strong>(.*?)</strong>", markup)


class Report(CommandTest):
    def setUp(self):
        super().setUp()
        self.python = python_with("matplotlib", "jinja2")

    def report(self, *arguments):
        self.offbench("report", *arguments, "--out", "page.html", env={"OFFBENCH_PYTHON": self.python})
        return (self.folder / "page.html").read_text()

    def answers(self, *arguments):
        return json.loads(self.offbench("advise", *arguments, "--json").stdout)["answers"]

    def chromium(self, action, name):
        browser = shutil.which("chromium") or self.skipTest("chromium isn't installed")
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND", action]
        command = [browser, *options, f"--user-data-dir={self.folder / 'profile'}", (self.folder / name).as_uri()]
        return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout

    def browse(self, page):
        (self.folder / "probe.html").write_text("<meta charset=utf-8>" + PROBE.replace("PAGE", html.escape(page)))
        shown = self.chromium("--dump-dom", "probe.html")
        return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", shown)[1]))

    def sheets(self):
        self.chromium(f"--print-to-pdf={self.folder / 'page.pdf'}", "page.html")
        return len(re.findall(rb"/Type /Page\b", (self.folder / "page.pdf").read_bytes()))

    def test_one_workload_opens_with_its_answer_and_names_stay_text(self):
        run = recorded(RECORDED["frontier"])
        run["context"]["label"] = LABEL
        for entry in run["cases"] + run["verdicts"] + run["ratios"]:
            entry["params"]["input"] = "$\\frac{<i>$.png"
        run["cases"][0].update(status="wrong", reason="cell <3> is off")
        arguments = self.save("run.json", run), "--price", "cpu=1,gpu=4"
        page, (answer,) = self.report(*arguments), self.answers(*arguments)

        self.assertIn("cost", [line["topic"] for line in answer["lines"]])
        for text in ("Failed cases: 1.", *(line["text"] for line in answer["lines"])):
            self.assertIn(text, text_of(first_page(page)))
        self.assertEqual(titles(first_page(page)), ["Where the GPU pays, copies included", "Where the time goes"])
        for title in ("Scaling with threads", "omp-target against cuda", "Against the peers", "The result"):
            self.assertIn(title, titles(page))
        self.assertNotIn("Share of the nearest ceiling", titles(page), "no variant of frontier comes near one")
        self.assertIn("cell &lt;3&gt; is off", page)
        self.assertNotIn("<i>", page)
        self.assertEqual(set(re.findall(r'(?:src|href)="(#|[a-z]+)', page)), {"#", "data"})
        self.assertEqual(self.sheets(), 1)

        seen = self.browse(page)
        self.assertEqual([seen[key] for key in ("charts", "scripts", "overflow", "label")], [2, 1, 0, LABEL])
        self.assertEqual((seen["shown"][0], seen["hidden"][0]), (True, False))
        self.assertRegex(seen["shown"][1], rf"omp/plain\n.*\ntime: ~?{1e3 * answer['today']['time_s']:.3g} ms\n")
        self.assertNotIn("omp/plain", seen["hidden"][1])
        self.assertGreater(len(seen["looks"]), 20)
        self.assertEqual(len(set(seen["looks"])), len(seen["looks"]))

    def test_several_workloads_open_with_their_ranking(self):
        def wanted(entry):
            setting = entry.get("scenario"), entry.get("host_memory"), entry.get("searched")
            return setting == ("round-trip", "pageable", "scan") and entry["workload"] in ("stencil", "tasks")

        def factor(times):
            return f"{times:.{int(times < 9.95)}f}×"

        name = self.save("run.json", recorded(RECORDED["quick-1"], wanted))
        page, answers = self.report(name), self.answers(name)
        self.assertEqual(re.findall('<a href="#part.">(.*?)</a>', first_page(page)), ["tasks", "stencil"])
        self.assertEqual(titles(first_page(page)), ["What a port would gain"])
        self.assertIn("Share of the nearest ceiling", titles(page))
        for text in (
            "copies included, the GPU wins for 1 of 2. A port gains most for tasks.",
            f"{factor(answers[0]['speedup'])} faster",
            f"{factor(1 / answers[1]['speedup'])} slower",
            *(answer["pays"] for answer in answers),
        ):
            self.assertIn(text, text_of(first_page(page)))
        self.assertEqual(self.sheets(), 1)

    def test_times_that_say_nothing_are_not_drawn(self):
        run = recorded(RECORDED["deposit"], lambda entry: entry.get("searched") == "threads")
        self.assertIn("Scaling with threads", titles(self.report(self.save("sharp.json", run))))
        for case in run["cases"][1:]:
            case["ci95_s"] = [1e-4, 500]
        self.assertNotIn("Scaling with threads", titles(self.report(self.save("vague.json", run))))

    def test_an_estimate_is_called_one_and_so_is_assumed_energy(self):
        point = settings(height=30, width=50, count=100)
        self.results("stencil", "records", *point, "--variant=pthreads/plain", "--scenario=round-trip")
        run = load_results(self.folder / "run.json")
        run["cases"][0].update(joules=0.25, energy={"cpu_joules": 0.25, "cpu_assumed": True})
        page, answers = self.report(self.save("run.json", run)), self.answers("run.json")
        text = text_of(first_page(page))
        self.assertIn(f"the {answers[0]['estimate']['gpu']} is estimated to win clearly for none of 2.", text)
        self.assertRegex(text, r"~[\d.]+× slower.* by estimate")
        self.assertIn("CPU 250 mJ, assumed", text)
        self.assertIn("unknown", text)
        self.assertRegex(first_page(page), "<code>offbench-bundle")

    def test_a_function_has_its_source_with_each_loops_share_and_mapping(self):
        run = self.results("stencil", *settings(height=30, width=50), "--variant=pthreads/plain", "--scenario=resident")
        lines = ["void f() {", "#pragma omp parallel for", "for (;a<i>b;)", "#pragma omp parallel for", "for (;;)", "}"]
        source = [{"file": "f.c", "first_line": 10, "lines": lines}]
        listing = {
            "file": "f.c",
            "digest": "0",
            "options": [],
            "loops": ["f.c:11", "f.c:13", "f.c:13"],
            "source": source,
        }
        run["context"]["functions"] = {"stencil": listing}
        choices = ["f.c:11: in shares", "f.c:13: fused", "f.c:13: in tiles"]
        run["cases"][0].update(choices=choices, loop_shares=[0.2, 0.1, 0.6])
        page = self.report(self.save("run.json", run))
        self.assertRegex(text_of(first_page(page)), "f.c:13 ?70% in tiles f.c:11 ?20% in shares")
        self.assertIn(f"{lines[1]} CPU 20% in shares {lines[2]} {lines[3]} CPU 70% in tiles for (;;)", text_of(page))
        self.assertIn('<pre data-line="13" class="loop" id="part1-f.c:13">', page)

    def test_a_run_without_a_gpu_and_then_with_a_recorded_one(self):
        point = ["--set", "height=300", "--set", "boundary=wrap", "--set", "weights=ramp", "--sweep", "width=300"]
        self.results("stencil", *point, "--variant", "serial", "--scenario", "resident")
        page = self.report("run.json", "--plots", "plots")
        self.assertIn("No GPU was measured", text_of(first_page(page)))
        self.assertIn("The fastest variants at one size", titles(first_page(page)))
        for kind in ("svg", "png"):
            self.assertEqual(len(list((self.folder / "plots").glob(f"*.{kind}"))), page.count("<figure>"))
        self.refused("report", "run.json", "--out", "run.json", saying="choose another name")

        (self.folder / "h100.json").write_bytes(gzip.decompress(RELEASED.read_bytes()))
        page = self.report("run.json", "--gpu-from", "h100.json")
        self.assertIn("Combined: the GPU's times", text_of(first_page(page)))
        self.assertNotIn("No GPU was measured", page)


if __name__ == "__main__":
    unittest.main()
