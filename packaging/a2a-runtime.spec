# Packs the files that `cargo xtask package` has staged.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none
%global _buildhost localhost
%global _binary_payload w6.xzdio

Name: a2a-runtime
Version: %{release_version}
Release: 1
Summary: Runs A2A platform tasks on your own agent
License: MIT
Requires: bubblewrap
Requires: ca-certificates
Recommends: (gnome-keyring or kwalletmanager5 or kwalletmanager or keepassxc)
Recommends: xdg-utils

%description
A2A Runtime pairs this computer with the A2A platform, runs its tasks on
Claude Code, Codex, Hermes, OpenClaw or an HTTP adapter, and returns the
results. This package holds the tray app (a2a-tray) and the command line
(a2a-runtime).

%install
cp -a "%{_topdir}/staged/usr" "%{buildroot}"

%files
/usr/bin/*
/usr/share/a2a-runtime
/usr/share/applications/*
/usr/share/icons/hicolor/*/apps/*
/usr/share/bash-completion/completions/*
/usr/share/fish/vendor_completions.d/*
/usr/share/zsh/site-functions/*
%license /usr/share/licenses/a2a-runtime
