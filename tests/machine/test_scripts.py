"""Installing packages and submitting to Slurm, against stand-ins for apt, dpkg and sbatch."""

import unittest

from machine_support import MachineTest
from support import SOURCE

# libomp-19-dev displaces libomp-14-dev, and `absent` doesn't exist. What it does goes into files.
APT = """echo "noise from apt" >&2
[[ $1 == update ]] && exec touch updated
[[ " $* " == *" absent "* ]] && exit 100
if [[ " $* " == *" libomp-19-dev "* ]]; then
    [[ " $* " == *" --simulate "* ]] && exec printf 'Remv libomp-14-dev [14.0.6]\\nRemv libomp5-14 [14.0.6]\\n'
    [[ " $* " == *" --no-remove "* ]] && exit 100
    touch removed
fi
[[ " $* " == *" --simulate "* ]] || printf '%s\\n' "$@" | grep -v -e ^- -e ^install >>installed"""

SBATCH = """last=1
while (($#)); do
    case $1 in --array=1-*) last=${1##*-} ;; /dev/stdin) shift && break ;; esac
    shift
done
cat >job.sh
for ((i = 1; i <= last; i++)); do SLURM_ARRAY_TASK_ID=$i bash job.sh "$@"; done
echo 7"""


class Scripts(MachineTest):
    def install(self, packages, **env):
        (self.folder / "installed").touch()
        self.tool("apt-get", APT)
        self.tool("sudo", 'exec "$@"')
        self.tool("dpkg-query", 'grep -qx -- "${!#}" installed && echo installed')
        script = f'set -euo pipefail; source "$0"; install_missing {packages}; install_missing {packages}'
        said = self.call("bash", "-c", script, SOURCE / "scripts/setup.sh", OFFBENCH_BUILD_DIR="build", **env).stderr
        self.assertNotIn("noise", said)
        return said, (self.folder / "installed").read_text().split()

    def test_a_conflict_removes_nothing_and_costs_one_package(self):
        said, installed = self.install("cmake libomp-19-dev absent make")
        self.assertEqual(installed, ["cmake", "make"])
        self.assertEqual(said.count("would remove libomp-14-dev libomp5-14"), 1)
        self.assertIn("OFFBENCH_ALLOW_REMOVE=1", said)
        self.assertIn("without absent", said)
        self.assertFalse((self.folder / "removed").exists())

        (self.folder / "updated").unlink()
        said, _ = self.install("cmake libomp-19-dev make")
        self.assertIn("would remove", said)
        self.assertFalse((self.folder / "updated").exists(), "a known conflict needs no root")

    def test_removing_can_be_allowed(self):
        said, installed = self.install("cmake libomp-19-dev", OFFBENCH_ALLOW_REMOVE=1)
        self.assertEqual(installed, ["cmake", "libomp-19-dev"])
        self.assertIn("removing libomp-14-dev", said)

    def test_every_shard_has_files_of_its_own_and_the_merge_has_the_users(self):
        self.tool("sbatch", SBATCH)
        program = self.tool("offbench", "(IFS='|'; echo \"$*\") >>calls")
        here = self.folder.resolve()
        for names in (["--csv", "a b.csv", "--out", "all.json"], ["--csv=a b.csv", "--out=all.json"]):
            (self.folder / "calls").write_text("")
            self.call(SOURCE / "scripts/slurm", "-n", 2, "-o", "parts", "-p", program, "--", "stencil", *names)
            *shards, merge = (self.folder / "calls").read_text().splitlines()
            part = f"{here}/parts/part"
            self.assertEqual(
                shards,
                [f"run|stencil|--shard|{i}/2|--resume|--out|{part}-{i}.json|--csv|{part}-{i}.csv" for i in (1, 2)],
            )
            self.assertTrue(merge.endswith(f"|--out|{here}/all.json|--csv|{here}/a b.csv"), merge)


if __name__ == "__main__":
    unittest.main()
