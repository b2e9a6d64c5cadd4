"""A stand-in Raspberry Pi OS image: flashed by flash.sh, then booted in QEMU or entered as a chroot."""

import os
import shlex
import socket
import subprocess
import time
from pathlib import Path

import cv2

from tests.support.packaging import ROOT, run
from tests.support.waiting import free_port

RIGS = Path(os.environ.get("RIG_CACHE", ROOT / "build/rigs")).absolute()
SCRIPTS = ROOT / "scripts/rigs"
PATIENCE_S = 1800  # software emulation on a busy computer
POLL_S = 5

# Answers that a careless quote would mangle.
HOSTNAME, USER = "kitchen-2", "ann-marie"
WIFI = 'Café "Joe\'s" $HOME; #1\\'
SECRETS = {
    "PI_PASSWORD": 'it\'s "$(my)" `pass`: \\n',
    "WIFI_PASSWORD": " a \"b\" 'c' $d \\e #f; ",
    "BROKER_PASSWORD": "b'r\"o $k `e` \\r é",
    "DASHBOARD_PASSWORD": "d'a\"s $h `b` \\1 #é",
}


def need(*packages):
    run(ROOT / "scripts/need-packages.sh", *packages)


def flash(release, target, wheel, *options, **secrets):
    image = run(SCRIPTS / "build-image.sh", release).stdout.strip()
    answers = ("--hostname", HOSTNAME, "--user", USER, "--wifi", WIFI, "--country", "gb", "--wheel", wheel, "--yes")
    return run(ROOT / "deploy/flash.sh", *answers, *options, image, target, env=os.environ | SECRETS | secrets)


def boot_partition(card):
    """Every byte of it, deleted files included."""
    with card.open("rb") as image:
        image.seek(1 << 20)
        return image.read(64 << 20)


def patiently(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(POLL_S)
    return value


class Pi:
    """The card in `folder`, in a VM. Its only network is three ports on loopback; it sees folder/rig as /rig."""

    def __init__(self, folder):
        self.folder, self.card, self.shared = folder, folder / "card.img", folder / "rig"
        self.ports = {22: free_port(), 1883: free_port(), 8080: free_port()}
        self.ssh_config, self.key = folder / "ssh_config", folder / "key"
        self._qemu = None
        for name in ("frames", "wheels"):
            (self.shared / name).mkdir(parents=True, exist_ok=True)
        if not self.key.exists():
            run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", 'Ann\'s "key" $HOME', "-f", self.key)
        self.ssh_config.write_text(
            f"Host pi\nHostName 127.0.0.1\nPort {self.ports[22]}\nUser {USER}\nIdentityFile {self.key}\n"
            "IdentitiesOnly yes\nBatchMode yes\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\n"
            "LogLevel ERROR\nConnectTimeout 120\nKexAlgorithms curve25519-sha256\n"
            f"ControlMaster auto\nControlPersist 600\nControlPath {folder}/ssh.sock\n"
        )

    def power_on(self):
        """As the Pi's firmware would, it takes the kernel's arguments from cmdline.txt.

        With -icount the VM's clock advances a nanosecond an instruction, so however slow the emulation is,
        the real time limits of the units and the daemon hold.
        """
        line = run("mtype", "-i", f"{self.card}@@1M", "::cmdline.txt").stdout.strip()
        (kernel,), (initrd,) = ((RIGS / "trixie-root/boot").glob(name) for name in ("vmlinuz-*", "initrd.img-*"))
        forwards = ",".join(f"hostfwd=tcp:127.0.0.1:{outer}-:{inner}" for inner, outer in self.ports.items())
        options = (
            "-accel tcg -icount shift=0 -cpu Nehalem -m 1024 "
            "-display none -vga none -device virtio-gpu-pci,xres=1280,yres=720 "
            f"-device virtio-rng-pci -nic user,model=virtio-net-pci,restrict=on,{forwards} "
            "-drive file=card.img,format=raw,if=virtio -virtfs local,path=rig,mount_tag=rig,security_model=none "
            "-serial file:console.log -monitor unix:monitor.sock,server,nowait"
        )
        boot = ["-kernel", kernel, "-initrd", initrd, "-append", f"{line} net.ifnames=0 mitigations=off quiet"]
        self._qemu = subprocess.Popen(["qemu-system-x86_64", *options.split(), *boot], cwd=self.folder)
        patiently(self._answers, f"SSH; see {self.folder}/console.log")

    def power_off(self):
        """Pulls the plug."""
        if self._qemu:
            run("ssh", "-F", self.ssh_config, "-O", "exit", "pi", check=False)
            self._qemu.kill()
            self._qemu.wait()
            self._qemu = None

    def sudo(self, script, check=True):
        """Runs a shell script as root, and returns what it printed."""
        return self._ssh(f"sudo bash -ec {shlex.quote(script)}", check=check).stdout.strip()

    def unit(self, name, unit="sudoku-edge"):
        return self.sudo(f"systemctl show --value --property {name} {unit}")

    def wait_for(self, script):
        """Polls inside the VM, which costs far less than a login each time."""
        try:
            self.sudo(f"timeout {PATIENCE_S} bash -c {shlex.quote(f'until {script}; do sleep {POLL_S}; done')}")
        except AssertionError as error:
            raise AssertionError(f"{script} never held:\n{self.sudo('journalctl -n 60 --no-pager')}") from error

    def screenshot(self):
        picture = self.folder / "screen.ppm"
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(self.folder / "monitor.sock"))
            monitor.sendall(f"screendump {picture.name}\n".encode())
            heard = b""
            while heard.count(b"(qemu)") < 2:
                heard += monitor.recv(4096)
        return cv2.imread(str(picture))

    def _answers(self):
        assert self._qemu.poll() is None, "QEMU has ended"
        return self._ssh("true", check=False).returncode == 0

    def _ssh(self, command, check):
        return run("ssh", "-F", self.ssh_config, "pi", command, check=check, timeout=PATIENCE_S + 60)


class Chroot:
    """The card's files in `folder`, entered with a host name, mounts and processes of their own."""

    def __init__(self, card, folder):
        self.root = folder
        folder.mkdir()
        run("debugfs", "-R", f"rdump / {folder}", f"{card}?offset={65 << 20}")
        run("mcopy", "-s", "-i", f"{card}@@1M", "::*", folder / "boot/firmware")
        for scratch in ("tmp", "var/tmp"):
            (folder / scratch).chmod(0o1777)  # debugfs drops the sticky bit
        (folder / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # apt starts no daemon
        (folder / "usr/sbin/policy-rc.d").chmod(0o755)
        self.unplug()

    def unplug(self):
        self._namespaces = ["--net"]

    def plug_in(self):
        """Lends it this computer's network, with its name server and certificates."""
        self._namespaces = []
        for name in ("etc/resolv.conf", "etc/ssl/certs/ca-certificates.crt"):
            (self.root / name).unlink(missing_ok=True)
            (self.root / name).write_bytes(Path("/", name).read_bytes())

    def run(self, script, check=True, **variables):
        enter = 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$0" bash -ec "$1"'
        lent = {name: value for name, value in os.environ.items() if name.lower().endswith(("_proxy", "_index_url"))}
        env = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "LANG": "C.UTF-8", **lent, **variables}
        unshare = ["unshare", "--mount", "--uts", "--pid", "--fork", *self._namespaces]
        return run(*unshare, "sh", "-ec", enter, self.root, script, check=check, env=env)

    def read(self, path):
        return (self.root / path.lstrip("/")).read_text()
