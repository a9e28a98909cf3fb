//! Where a run of Godot draws.

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::system;

/// One of Godot's rendering methods.
#[derive(Debug, Clone, Copy)]
pub enum Renderer {
    Compatibility,
    Mobile,
    ForwardPlus,
}

/// Whether a run of Godot has a window. On Linux the window is on a virtual screen of its own.
#[derive(Debug, Clone, Copy)]
pub enum Display {
    Headless,
    Window(Renderer),
    /// A window with the renderer that the project asks for.
    ProjectWindow,
}

/// Whether a person could see a window.
pub fn has_screen() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

impl Display {
    /// Makes the command draw here. The returned screen must outlive the run.
    pub(super) fn attach(self, command: &mut Command) -> Result<Option<VirtualScreen>> {
        command.args(["--audio-driver", "Dummy"]);
        match self {
            Self::Headless => command.arg("--headless"),
            Self::Window(Renderer::Compatibility) => command.args(["--rendering-method", "gl_compatibility"]),
            Self::Window(Renderer::Mobile) => command.args(["--rendering-method", "mobile"]),
            Self::Window(Renderer::ForwardPlus) => command.args(["--rendering-method", "forward_plus"]),
            Self::ProjectWindow => command,
        };
        if matches!(self, Self::Headless) || !cfg!(target_os = "linux") {
            return Ok(None);
        }
        let (screen, name) = VirtualScreen::start()?;
        // Mesa would spend longer on optimising each shader than a test spends on drawing with it.
        command.env("DISPLAY", name).env("GALLIVM_PERF", "nopt").env_remove("WAYLAND_DISPLAY");
        Ok(Some(screen))
    }
}

pub(super) struct VirtualScreen(Child);

impl VirtualScreen {
    /// The server picks its own number, since parallel runs of `xvfb-run` race for the same one.
    fn start() -> Result<(Self, String)> {
        system::install_packages(system::VIRTUAL_DISPLAY_PACKAGES)?;
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1600x900x24"]);
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut screen = Self(server.context("cannot start Xvfb: install it and Mesa's software drivers")?);
        let mut number = String::new();
        BufReader::new(screen.0.stdout.as_mut().expect("piped above")).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb stopped without opening a display");
        Ok((screen, format!(":{}", number.trim())))
    }
}

impl Drop for VirtualScreen {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets the server remove its socket.
        if system::run(Command::new("sh").args(["-c", &format!("kill {}", self.0.id())])).is_ok() {
            self.0.wait().ok();
        }
    }
}
