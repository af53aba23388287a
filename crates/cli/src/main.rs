//! The `askance` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    askance_cli::run(Vec::new(), std::env::args_os()).into()
}
