mod stdio;

fn main() -> std::process::ExitCode {
    stdio::run(solutions::crossword::solve)
}
