"""Builds the image and starts it as the runner does, with Docker or with buildah."""

import json
import os
import shutil
import subprocess

from tests.standins.runner import ROOT, Step

BASE = "docker.io/library/python:3.13-slim"
TAG = "localhost/issue-triage-test"
_BUILDAH = {"STORAGE_DRIVER": "vfs", "BUILDAH_ISOLATION": "chroot"}  # these work inside another container


def _call(*command, check=True):
    done = subprocess.run(
        command,
        env=os.environ | _BUILDAH,
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert not (check and done.returncode), done.stdout
    return done


def find_engine():
    if (
        shutil.which("buildah")
        and not _call("buildah", "inspect", "--type", "image", BASE, check=False).returncode
    ):
        return "buildah"
    return (
        "docker" if shutil.which("docker") and not _call("docker", "info", check=False).returncode else None
    )


class Image:
    def __init__(self, engine, name=None):
        self.engine, self.name = engine, name or TAG
        if not name:
            _call(engine, "build", *(["--pull-never"] if engine == "buildah" else []), "--tag", TAG, ".")

    def run(self, environment, folder):
        """`environment` is a step's, with its files under `folder`, which the container sees as /github."""
        variables = {name: value.replace(str(folder), "/github") for name, value in environment.items()}
        options = [f"--env={name}={value}" for name, value in (variables | {"HOME": "/github/home"}).items()]
        options += ["--volume", f"{folder}:/github"]
        if self.engine == "docker":
            start = ("docker", "run", "--rm", "--network=host", "--workdir=/github/workspace")
            done = _call(*start, *options, self.name, check=False)
        else:
            config = json.loads(_call("buildah", "inspect", "--type", "image", self.name).stdout)["OCIv1"][
                "config"
            ]
            container = _call("buildah", "from", "--pull-never", self.name).stdout.split()[-1]
            start = ("buildah", "run", "--workingdir=/github/workspace")
            done = _call(*start, *options, container, "--", *config["Entrypoint"], check=False)
            _call("buildah", "rm", container)
        return Step.read(done.returncode, done.stdout, folder)

    def remove(self):
        if self.name == TAG:
            _call(self.engine, "rmi", TAG, check=False)
