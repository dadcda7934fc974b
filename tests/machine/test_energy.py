"""The energy meter, against stand-ins for NVML and powercap; and what `run` makes of it."""

import unittest

from machine_support import MachineTest
from support import BUILD, load_results

PRETEND = BUILD / "tests" / "machine-pretend-power"
ZONES = {"0": "package-0", "0:0": "core", "0:1": "dram", "1": "package-1", "2": "psys"}


class Energy(MachineTest):
    def add_zones(self):
        counters = []
        for number, name in ZONES.items():
            zone = self.folder / "sys" / "class" / "powercap" / f"intel-rapl:{number}"
            zone.mkdir(parents=True)
            for file, text in (("name", name), ("max_energy_range_uj", "200000000"), ("energy_uj", "150000000")):
                (zone / file).write_text(text + "\n")
            counters.append(zone / "energy_uj")
        return counters

    def watts(self, reset_s, *counters):
        found = self.fields(PRETEND, self.folder, reset_s, *counters, LD_LIBRARY_PATH=self.folder)
        return float(found["cpu"]), float(found["gpu"])

    def test_runs_are_metered_without_their_resets_in_packages_and_memory(self):
        self.install_driver()
        cpu, gpu = self.watts(0.007, *self.add_zones())
        self.assertAlmostEqual(cpu, 3 * 60, delta=1)  # with the resets it would be 120
        self.assertAlmostEqual(gpu, 300, delta=30)

    def test_what_cannot_be_measured_is_unknown(self):
        self.install_driver("-DBARE_NVML")
        self.assertEqual(self.watts(0), (0, 0))
        counters = self.add_zones()
        self.assertEqual(self.watts(0), (0, 0))  # the counters stand still
        self.install_driver()
        counters.pop(0).unlink()
        cpu, gpu = self.watts(0, *counters)  # one package can't be read
        self.assertEqual((cpu, gpu > 0), (0, True))
        self.assertEqual(self.watts(0.06), (0, 0))  # the runs are lost among their resets

    def test_run_labels_assumed_energy_and_resume_adds_it(self):
        run = ["run", "stencil", "--sweep=width=8,64", "--variant=serial", "--scenario=resident", "--out=run.json"]
        self.assertNotIn("energy", self.offbench(*run).stdout)
        printed = self.offbench(*run, "--resume", "--cpu-watts=200").stdout
        results = load_results(self.folder / "run.json")
        (case,) = [case for case in results["cases"] if "joules" in case]
        self.assertEqual(
            (case["name"], case["joules"]), tuple(map(results["answers"][0]["cpu"].get, ("case", "joules")))
        )
        self.assertEqual("assumed" in printed, case["energy"]["cpu_assumed"])
        if case["energy"]["cpu_assumed"]:  # as wherever powercap can't be read
            self.assertAlmostEqual(case["joules"] / case["median_s"], 200, places=2)
            self.assertRegex(self.offbench(*run, "--energy").stdout, r"energy .* unknown")


if __name__ == "__main__":
    unittest.main()
