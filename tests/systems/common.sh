# shellcheck shell=bash
# What the scripts that prepare a system share. They work in the current folder.

# use_private_apt ARCH [RELEASE]: gives apt-get a state of its own in ./apt, by default for the host's
# release of Debian. So nothing is installed on the host, and it gets no foreign architecture.
use_private_apt() {
  local state=$PWD/apt release mirror
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt-get expands it.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $release" | sed -n 1p)
  if [[ -z $mirror ]]; then
    echo "Testing other systems needs Debian, and its package lists: run apt-get update." >&2
    return 1
  fi

  mkdir -p "$state"/{lists/partial,archives/partial,empty}
  touch "$state/status"
  printf '%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n' \
    deb "$mirror" "${2-$release}" deb-src "$mirror" "${2-$release}" >"$state/sources.list"
  cat >"$state/apt.conf" <<END
APT { Architecture "$1"; Architectures { "$1"; }; Sandbox::User "$(id -un)"; };
Dir::State "$state";
Dir::State::status "$state/status";
Dir::Cache "$state";
Dir::Etc { sourcelist "$state/sources.list"; sourceparts "$state/empty"; };
END
  export APT_CONFIG=$state/apt.conf
  apt-get -qq update
}

# unpack FOLDER PACKAGE...: unpacks the packages, with all that they need, and removes ./apt.
unpack() {
  apt-get -qq install --download-only --no-install-recommends "${@:2}"
  find apt/archives -name '*.deb' -print0 | xargs -0 -I{} dpkg-deb --extract {} "$1"
  rm -r apt
}

# write_cross_file TRIPLET SYSTEM CPU_FAMILY ENDIAN: starts ./cross.ini, and adds standard input to
# its [properties]. Programs are run through ./wrapper.
write_cross_file() {
  local ccache=''
  ! command -v ccache >/dev/null || ccache="'ccache', "
  cat >cross.ini <<END
[host_machine]
system = '$2'
cpu_family = '$3'
cpu = '$3'
endian = '$4'

[binaries]
c = [$ccache'$1-gcc']
ar = '$1-ar'
strip = '$1-strip'
windres = '$1-windres'
pkgconfig = 'pkg-config'
exe_wrapper = '$PWD/wrapper'

[properties]
needs_exe_wrapper = true
END
  cat >>cross.ini
}
