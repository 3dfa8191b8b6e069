//! Warm runs: a program runs in a `Server`, which spares it the start of its runtime.
//!
//! A warm run is only evidence of what an ordinary run would do, so it is never stored and decides no verdict. This
//! module keeps that evidence good. It compares a program's warm runs with ordinary ones, at once and then at growing
//! intervals, and it gives no result where time or memory could matter.

use super::ProblemContext;
use crate::error::Error;
use crate::exec::cache::Digest;
use crate::exec::compile::Program;
use crate::exec::process::{End, Server, ServerEnd, ServerReply, ServerRequest};
use crate::judging::case::Content;
use crate::model::Limits;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A larger input is a test of speed and of depth, and starting the runtime is a small part of its time.
pub const MAX_WARM_INPUT: u64 = 64 * 1024;
/// So many runs of a program are ordinary. Most mutants need no more, and would not repay the start of a server.
const COLD_RUNS: u64 = 3;
/// The interval between two comparisons grows by this factor, up to this many runs.
const INTERVAL_GROWTH: u64 = 4;
const MAX_INTERVAL: u64 = 256;
/// A warm run counts if it takes at most this part of the time limit, since the JVM has compiled its library by then.
const MAX_TIME_SHARE: f64 = 0.1;
/// With the memory that the runtime needs to start, it may take this part of the memory limit.
const MAX_MEMORY_SHARE: f64 = 0.75;
/// A reply may take this much longer than the time limit, which is still within the limit on elapsed time.
const REPLY_MARGIN: Duration = Duration::from_secs(1);
/// A program goes back to ordinary runs when the warm ones that gave no result have cost this much more than the
/// others have saved.
const MAX_LOSS: Duration = Duration::from_secs(1);
/// A step of a search runs a generator, the trusted solution and the program.
const IDLE_SERVERS_PER_JOB: usize = 3;

#[derive(Default)]
pub struct WarmRuns {
    /// By `Program::build_digest`, so the mutants of a shared build have one record and use the same servers.
    records: Mutex<HashMap<Digest, Record>>,
    /// The one that has waited longest comes first.
    idle: Mutex<Vec<IdleServer>>,
}

#[derive(Clone, Copy)]
pub struct WarmRequest<'a> {
    pub program: &'a Arc<Program>,
    pub input: &'a Arc<[u8]>,
    pub args: &'a [String],
    /// The limits that an ordinary run would have.
    pub limits: Limits,
    /// The CPU time after which the run is `Late`.
    pub stop_at: Duration,
}

struct IdleServer {
    server: Server,
    /// Keeps the build in the cache.
    program: Arc<Program>,
    limits: Limits,
}

#[derive(Clone, Copy, Default)]
struct Record {
    runs: u64,
    next_comparison: u64,
    /// `None` until a warm run has finished with the same output as an ordinary one.
    startup: Option<Startup>,
    saved: Duration,
    wasted: Duration,
    is_retired: bool,
}

/// The least that an ordinary run of a program has taken.
#[derive(Clone, Copy)]
struct Startup {
    cpu: Duration,
    memory: u64,
}

#[derive(PartialEq)]
enum Turn {
    Ordinary,
    Warm,
    Compared,
}

impl WarmRuns {
    /// What an ordinary run would most likely give, with its start included in the time and the memory. `None` if the
    /// caller has to make one.
    pub fn run(&self, context: &ProblemContext<'_>, request: WarmRequest<'_>) -> Result<Option<ServerReply>, Error> {
        let WarmRequest { program, input, limits, .. } = request;
        if !program.has_server() || input.len() as u64 > MAX_WARM_INPUT || context.engine.jobs() > Server::max_count() {
            return Ok(None);
        }
        let turn = self.update(program, Record::next_turn);
        if turn == Turn::Ordinary {
            return Ok(None);
        }
        let Some(reply) = context.engine.run_shared(|| self.serve(context, request)) else {
            self.update(program, |record| record.wasted += request.stop_at);
            return Ok(None);
        };
        if turn == Turn::Compared && reply.end != ServerEnd::Late {
            self.compare(context, request, &reply)?;
        }
        Ok(self.update(program, |record| record.assess(reply, limits)))
    }

    /// From now on, the program has only ordinary runs.
    pub fn retire(&self, program: &Program) {
        self.update(program, |record| record.is_retired = true);
    }

    /// Notes a warm run that took this long, and whose result was of no use.
    pub fn add_waste(&self, program: &Program, cpu: Duration) {
        self.update(program, |record| record.wasted += cpu);
    }

    fn update<T>(&self, program: &Program, change: impl FnOnce(&mut Record) -> T) -> T {
        change(self.records.lock().unwrap().entry(program.build_digest).or_default())
    }

    fn serve(&self, context: &ProblemContext<'_>, request: WarmRequest<'_>) -> Option<ServerReply> {
        let WarmRequest { program, input, args, limits, stop_at } = request;
        let Some(mut server) = self.server_for(context, program, limits) else {
            self.retire(program);
            return None;
        };
        let (variable, patience) = (program.variable.as_ref(), limits.time + REPLY_MARGIN);
        let reply = server.run(&ServerRequest { input, args, variable, stop_at, patience });
        // A new JVM starts without the garbage of earlier runs.
        let is_reusable = |reply: &ServerReply| reply.end != ServerEnd::Late && reply.memory < limits.memory / 2;
        if reply.as_ref().is_some_and(is_reusable) {
            let mut idle = self.idle.lock().unwrap();
            idle.push(IdleServer { server, program: program.clone(), limits });
            let max_idle = Server::max_count().min(IDLE_SERVERS_PER_JOB * context.engine.jobs());
            let surplus = (idle.len() > max_idle).then(|| idle.remove(0));
            // Other threads need not wait for a server to end.
            drop(idle);
            drop(surplus);
        }
        reply
    }

    /// `None` if none can be started. If the machine is the cause, the ordinary run that follows reports it.
    fn server_for(&self, context: &ProblemContext<'_>, program: &Program, limits: Limits) -> Option<Server> {
        let mut idle = self.idle.lock().unwrap();
        let fits = |idle: &IdleServer| idle.program.build_digest == program.build_digest && idle.limits == limits;
        if let Some(index) = idle.iter().rposition(fits) {
            return Some(idle.remove(index).server);
        }
        drop(idle);
        let launch = context.engine.compiler.server_launch(program, limits, &context.tool_context())?;
        Server::start(&context.engine.runner, launch, |folder| program.copy_files_into(folder, &[]).map(drop)).ok()
    }

    /// Makes an ordinary run on the same input, and retires the program unless that does the same.
    fn compare(&self, context: &ProblemContext<'_>, request: WarmRequest<'_>, warm: &ServerReply) -> Result<(), Error> {
        let WarmRequest { program, input, args, limits, .. } = request;
        let launch = |_: &_| Ok(program.launch(args, limits));
        let mut ordinary = context.execute(program, &mut Content::of_bytes(input.clone()), launch, |_| {})?;
        let has_failed = ordinary.tool_failure(program, limits).is_some();
        let agrees = match warm.end {
            ServerEnd::Finished => !has_failed && ordinary.output.bytes(warm.output.len() as u64 + 1)? == warm.output,
            _ => has_failed,
        };
        self.update(program, |record| {
            record.is_retired |= !agrees;
            if ordinary.stats.end == End::Exited(0) {
                record.add_ordinary(Startup { cpu: ordinary.stats.cpu, memory: ordinary.stats.memory });
            }
        });
        Ok(())
    }
}

impl Record {
    fn next_turn(&mut self) -> Turn {
        self.runs += 1;
        if self.runs <= COLD_RUNS || self.is_retired || self.wasted > self.saved + MAX_LOSS {
            return Turn::Ordinary;
        }
        if self.startup.is_some() && self.runs < self.next_comparison {
            return Turn::Warm;
        }
        self.next_comparison = (self.runs * INTERVAL_GROWTH).min(self.runs + MAX_INTERVAL);
        Turn::Compared
    }

    fn add_ordinary(&mut self, run: Startup) {
        let least = self.startup.unwrap_or(run);
        self.startup = Some(Startup { cpu: least.cpu.min(run.cpu), memory: least.memory.min(run.memory) });
    }

    /// Adds the start to a warm run. `None` if the run is too near a limit, or the program is not trusted to run warm.
    fn assess(&mut self, warm: ServerReply, limits: Limits) -> Option<ServerReply> {
        let is_clear = |startup: &Startup| {
            let is_quick = warm.cpu <= limits.time.mul_f64(MAX_TIME_SHARE) && warm.cpu + startup.cpu <= limits.time / 2;
            let is_small = (warm.memory + startup.memory) as f64 <= limits.memory as f64 * MAX_MEMORY_SHARE;
            !self.is_retired && (warm.end == ServerEnd::Late || (is_quick && is_small))
        };
        let Some(startup) = self.startup.filter(is_clear) else {
            self.wasted += warm.cpu;
            return None;
        };
        self.saved += startup.cpu;
        Some(ServerReply { cpu: warm.cpu + startup.cpu, memory: warm.memory + startup.memory, ..warm })
    }
}
