"""Choosing a GPU, describing it and flagging it, against a stand-in for the driver."""

import unittest

from machine_support import INSTRUMENTS, MachineTest, is_built
from support import BUILD

PRETEND = BUILD / "tests" / "machine-pretend-gpu"


class Gpu(MachineTest):
    def pretend(self, gpu=0, launch_us=0, slow_launches=0, **env):
        worker = [PRETEND, gpu, launch_us, slow_launches]
        return self.fields(INSTRUMENTS, "exec", gpu, *worker, LD_LIBRARY_PATH=self.folder, **env)

    def test_a_worker_sees_the_chosen_gpu_alone(self):
        for given, gpu, seen in [
            (None, 2, "2"),
            (None, -1, ""),
            ("3,1", 0, "3"),
            ("3,1", 1, "1"),
            ("3,1", 2, ""),
            ("3,1", -1, ""),
            ("", 0, ""),
            ("0,-1,2", 2, ""),
            ("GPU-8932f937,MIG-GPU-5a/1/2", 1, "MIG-GPU-5a/1/2"),
        ]:
            with self.subTest(given=given, gpu=gpu):
                env = {} if given is None else {"CUDA_VISIBLE_DEVICES": given}
                printed = self.call(INSTRUMENTS, "exec", gpu, "/usr/bin/printenv", "CUDA_VISIBLE_DEVICES", **env)
                self.assertEqual(printed.stdout, seen + "\n")

    def test_the_chosen_gpu_is_the_one_described(self):
        self.install_driver()
        self.assertEqual(self.pretend(2)["gpu"], "card 2")
        self.assertEqual(self.pretend(1, CUDA_VISIBLE_DEVICES="2,0")["gpu"], "card 0")
        self.assertEqual(self.pretend(3)["reason"], "there is no GPU number 3")

    def test_memory_on_another_gpu_is_told_apart(self):
        self.install_driver()
        for gpu, holds in ((0, "1"), (1, "0")):
            self.assertEqual(self.fields(PRETEND, gpu, 0, 0, LD_LIBRARY_PATH=self.folder)["holds_first"], holds)

    def test_a_shared_gpu_is_flagged_and_refused(self):
        self.install_driver()
        for processes, slow_launches, shared in [
            (1, 0, False),  # ourselves
            (0, 0, False),  # a container that hides us
            (1, 1, False),  # one stall
            (2, 0, True),
            (0, 100, True),  # a container that hides everyone
            (1, 100, True),  # or the others
        ]:
            with self.subTest(processes=processes, slow_launches=slow_launches):
                found = self.pretend(0, 2000, slow_launches, STAND_IN_PROCESSES=processes)
                self.assertEqual((found["shared"] == "1", found["alone"] == "0"), (shared, shared))

    def test_a_missing_nvml_call_costs_only_its_own_answer(self):
        for flag, throttled in (("-DNEW_NVML", "1"), ("-DOLD_NVML", "1"), ("-DBARE_NVML", "0")):
            with self.subTest(flag):
                self.install_driver(flag)
                found = self.pretend(STAND_IN_REASONS=0x4, STAND_IN_PROCESSES=2)
                answers = [found[key] for key in ("throttled", "driver", "lanes", "shared")]
                self.assertEqual(answers, [throttled, "999.1", "16", "1"])
                self.assertEqual(self.pretend(STAND_IN_REASONS=0x1)["throttled"], "0")  # only idle

    @unittest.skipUnless(is_built("omp-target"), "omp-target isn't built")
    def test_a_card_without_an_image_gets_advice_that_can_help(self):
        self.install_driver()
        found = self.fields(INSTRUMENTS, "open", "omp-target", 2, LD_LIBRARY_PATH=self.folder)
        self.assertEqual((found["gpu"], found["place"]), ("card 2", "host-offload"))
        self.assertIn("no image for this GPU", found["reason"])
        if '_kernels, "")' in next(line for line in self.table() if '"omp-target"' in line):
            self.assertIn("Clang 21 or later", found["reason"])

    def table(self):
        return (BUILD / "generated" / "backend_info.h").read_text().splitlines()


if __name__ == "__main__":
    unittest.main()
