//! Whatever goes wrong around the binary, each file ends wholly old or wholly new.
//!
//! No test depends on timing. Those that must catch a write under way hold the file's lock, which
//! stops doclint just before its rename, and start again if it gave up waiting.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Output};

use crate::sandbox::{BINARY, DAMAGED, REPAIRED, Run, Sandbox};

const NOBODY: u32 = 65534;

/// Long enough to be cut off by a limit of a few blocks.
fn pad_text(head: &str) -> String {
    format!("{head}{}", "x = 1\n".repeat(5000))
}

fn count_temporary_files(sandbox: &Sandbox) -> usize {
    let names = fs::read_dir(sandbox.get_path("")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.as_encoded_bytes().starts_with(b".doclint-")).count()
}

fn set_mode(sandbox: &Sandbox, path: &str, mode: u32) {
    fs::set_permissions(sandbox.get_path(path), Permissions::from_mode(mode)).unwrap();
}

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.get_path("").metadata().unwrap().uid() == 0
}

/// Permissions do not bind root, who therefore hands the sandbox to another user.
fn run_unprivileged(sandbox: &Sandbox, arguments: &str) -> Run {
    if !is_root(sandbox) {
        return sandbox.run(arguments);
    }
    Run::from_command(sandbox.create_program_command("cp").args([BINARY, "doclint"])).assert_exit_code(0);
    sandbox.run_shell(&format!("chown -R {NOBODY}:{NOBODY} .")).assert_exit_code(0);
    Run::from_command(
        sandbox
            .create_program_command(sandbox.get_path("doclint"))
            .args(arguments.split(' '))
            .uid(NOBODY)
            .gid(NOBODY),
    )
}

fn wait_for_write(sandbox: &Sandbox, child: &mut Child) {
    while count_temporary_files(sandbox) == 0 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
}

/// Runs `--fix` on `a.py`, and calls `on_write` with the process id after it has read the file.
fn run_fix_with_callback(on_write: impl Fn(&Sandbox, u32)) -> (Sandbox, Output) {
    loop {
        let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
        let file = File::open(sandbox.get_path("a.py")).unwrap();
        file.lock().unwrap();
        let mut child = sandbox.create_command("--fix").spawn().unwrap();
        wait_for_write(&sandbox, &mut child);
        if child.try_wait().unwrap().is_none() {
            on_write(&sandbox, child.id());
        }
        file.unlock().unwrap();
        let output = child.wait_with_output().unwrap();
        if !String::from_utf8_lossy(&output.stderr).contains("has locked it") {
            return (sandbox, output);
        }
    }
}

#[test]
fn write_that_fails_halfway_leaves_the_old_file() {
    let sandbox = Sandbox::with_files(&[("long.py", &pad_text(DAMAGED)), ("short.py", DAMAGED)]);
    sandbox
        .run_shell("ulimit -f 4 && doclint --fix")
        .assert_exit_code(2)
        .assert_stderr_contains("long.py: not fixed: ")
        .assert_stdout_contains("long.py:1:11");
    assert_eq!([sandbox.read("long.py"), sandbox.read("short.py")], [&pad_text(DAMAGED), REPAIRED]);
    assert_eq!(count_temporary_files(&sandbox), 0);
}

#[test]
#[ignore = "mounts a tiny disk, which needs Linux with user namespaces"]
fn full_disk_leaves_the_old_file() {
    let sandbox = Sandbox::with_files(&[("a.py", &pad_text(DAMAGED)), ("disk/mount-point", "")]);
    let script = "mount -t tmpfs -o size=48k none disk && cp a.py disk && doclint -q --fix disk >/dev/null; \
                  echo $?; cmp a.py disk/a.py && ls -A disk";
    let run = sandbox
        .run_shell(&format!("unshare -rm sh -c '{script}'"))
        .assert_stderr_contains("a.py: not fixed: No space left");
    assert_eq!(run.stdout, "2\na.py\n");
}

#[test]
fn sigkill_never_leaves_a_partial_file() {
    let (old, new) = (pad_text(DAMAGED), pad_text(REPAIRED));
    let names: Vec<String> = (0..10).map(|number| format!("m{number}.py")).collect();
    for round in 0..200 {
        let sandbox = Sandbox::with_files(&names.iter().map(|name| (&**name, &*old)).collect::<Vec<_>>());
        let mut child = sandbox.create_command("--fix").spawn().unwrap();
        // Each round sends the signal at another point: once a write is seen, with that many files done.
        let is_done = |name: &&String| sandbox.get_path(name).metadata().unwrap().len() != old.len() as u64;
        while names.iter().filter(is_done).count() < round % 10 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        wait_for_write(&sandbox, &mut child);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(names.iter().map(|name| sandbox.read(name)).all(|text| text == old || text == new));
    }
}

#[test]
fn leftover_temporary_file_is_not_checked() {
    let kill = |_| run_fix_with_callback(|sandbox, id| _ = sandbox.run_shell(&format!("kill -KILL {id}"))).0;
    let sandbox = (0..10).map(kill).find(|sandbox| count_temporary_files(sandbox) == 1).unwrap();
    assert_eq!(sandbox.read("a.py"), DAMAGED);
    sandbox.write("notes.txt", "");
    sandbox.run("--fix --text *").assert_exit_code(0).assert_stderr_contains("Checked 2 files");
}

#[test]
fn signal_is_deferred_until_the_temporary_file_is_gone() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        let (sandbox, output) =
            run_fix_with_callback(|sandbox, id| _ = sandbox.run_shell(&format!("kill -{name} {id}")));
        assert_eq!(output.status.signal(), Some(number));
        assert_eq!(count_temporary_files(&sandbox), 0);
        assert!([DAMAGED, REPAIRED].contains(&&*sandbox.read("a.py")));
    }
}

#[test]
fn file_edited_during_the_run_keeps_the_edit() {
    let (sandbox, output) = run_fix_with_callback(|sandbox, _| sandbox.write("a.py", "edited = True\n"));
    Run::from(output)
        .assert_exit_code(2)
        .assert_stderr_contains("a.py: not fixed: it changed during the run");
    assert_eq!(sandbox.read_contents(), [("a.py".into(), "edited = True\n".into())]);
}

#[test]
fn file_deleted_during_the_run_stays_deleted() {
    let (sandbox, output) =
        run_fix_with_callback(|sandbox, _| fs::remove_file(sandbox.get_path("a.py")).unwrap());
    Run::from(output).assert_exit_code(2).assert_stderr_contains("a.py: not fixed");
    assert_eq!(sandbox.read_contents(), []);
}

#[test]
fn locked_file_is_not_replaced_after_the_timeout() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    let file = File::open(sandbox.get_path("a.py")).unwrap();
    file.lock().unwrap();
    sandbox
        .run("--fix")
        .assert_exit_code(2)
        .assert_stderr_contains("a.py: not fixed: another program has locked it");
    assert_eq!(sandbox.read_contents(), [("a.py".into(), DAMAGED.into())]);
}

#[test]
fn two_runs_at_once_give_the_result_of_one() {
    let sandbox = Sandbox::new();
    (0..60).for_each(|number| sandbox.write(format!("m{number}.py"), pad_text(DAMAGED)));
    let children = [(); 2].map(|()| sandbox.create_command("--fix").spawn().unwrap());
    for run in children.map(|child| Run::from(child.wait_with_output().unwrap())) {
        assert!(run.status == Some(0) || run.stderr.contains("has locked it"), "{run:#?}");
    }
    let contents = sandbox.read_contents();
    assert_eq!(contents.len(), 60);
    assert!(contents.iter().all(|(_, bytes)| bytes == pad_text(REPAIRED).as_bytes()));
}

#[test]
fn fixed_file_keeps_its_mode_and_owner_and_a_clean_one_is_untouched() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("clean.py", REPAIRED)]);
    if is_root(&sandbox) {
        chown(sandbox.get_path("a.py"), Some(NOBODY), Some(NOBODY)).unwrap();
    }
    set_mode(&sandbox, "a.py", 0o4751);
    let state = || {
        let [fixed, clean] = ["a.py", "clean.py"].map(|path| sandbox.get_path(path).metadata().unwrap());
        (fixed.mode(), fixed.uid(), fixed.gid(), clean.ino(), clean.modified().unwrap())
    };
    let before = state();
    sandbox.run("--fix").assert_exit_code(0);
    assert_eq!((state(), &*sandbox.read("a.py")), (before, REPAIRED));
}

#[test]
fn read_only_file_is_not_replaced_even_by_root() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("b.py", DAMAGED)]);
    set_mode(&sandbox, "a.py", 0o444);
    sandbox.run("--fix").assert_exit_code(2).assert_stderr_contains("a.py: not fixed: the file is read-only");
    assert_eq!([sandbox.read("a.py"), sandbox.read("b.py")], [DAMAGED, REPAIRED]);
}

#[test]
fn inaccessible_paths_are_reported_and_the_rest_is_fixed() {
    let paths = ["read_only/a.py", "closed/b.py", "secret.py", "open.py"];
    let sandbox = Sandbox::with_files(&paths.map(|path| (path, DAMAGED)));
    let modes = [("read_only", 0o555), ("closed", 0), ("secret.py", 0)];
    modes.iter().for_each(|&(path, mode)| set_mode(&sandbox, path, mode));
    let run = run_unprivileged(&sandbox, "--fix");
    modes.iter().for_each(|&(path, _)| set_mode(&sandbox, path, 0o755));
    run.assert_exit_code(2)
        .assert_stderr_contains("read_only/a.py: not fixed: Permission denied")
        .assert_stderr_contains("closed: Permission denied")
        .assert_stderr_contains("secret.py: Permission denied");
    assert_eq!(paths.map(|path| sandbox.read(path)), [DAMAGED, DAMAGED, DAMAGED, REPAIRED]);
}

#[test]
fn walk_follows_links_to_files_only_and_keeps_them_links() {
    let sandbox = Sandbox::with_files(&[("outside/a.py", DAMAGED), ("src/b.py", REPAIRED)]);
    for (target, link) in
        [("../outside/a.py", "a.py"), ("../outside", "sub"), (".", "self"), ("loop.py", "loop.py")]
    {
        symlink(target, sandbox.get_path("src").join(link)).unwrap();
    }
    assert_eq!(sandbox.collect_field("path", "src"), ["src/a.py"]);
    assert_eq!(sandbox.collect_field("path", ""), ["outside/a.py"]);
    sandbox.run("--diff src/a.py").assert_stdout_contains("+++ b/outside/a.py");
    sandbox
        .run("--fix src/a.py src/sub src/loop.py")
        .assert_exit_code(2)
        .assert_stderr_contains("Applied 1 fix")
        .assert_stderr_contains("error: src/loop.py: ");
    assert!(sandbox.get_path("src/a.py").is_symlink());
    assert_eq!(sandbox.read("outside/a.py"), REPAIRED);
}

#[test]
fn hard_link_outside_the_run_keeps_the_old_text() {
    let sandbox = Sandbox::with_files(&[("sdk/a.py", DAMAGED)]);
    for link in ["sdk/b.py", "cache.py"] {
        fs::hard_link(sandbox.get_path("sdk/a.py"), sandbox.get_path(link)).unwrap();
    }
    sandbox.run("--fix sdk").assert_exit_code(0);
    assert_eq!(
        ["sdk/a.py", "sdk/b.py", "cache.py"].map(|path| sandbox.read(path)),
        [REPAIRED, REPAIRED, DAMAGED]
    );
}

#[test]
fn fifo_is_never_opened() {
    let importer = "from pipe import Tier\ndef f(tier: Tier):\n    ''':param tier: One of `a`, `b`.'''\n";
    let sandbox = Sandbox::with_files(&[("a.py", importer)]);
    sandbox.run_shell("mkfifo pipe.py .gitignore doclint.toml").assert_exit_code(0);
    sandbox.run("--fix").assert_exit_code(0).assert_stderr_contains("Checked 1 file");
    for flag in ["", "--config", "--baseline", "--write-baseline", "--reference"] {
        sandbox.run(&format!("{flag} pipe.py")).assert_exit_code(2).assert_stderr_contains("pipe.py");
    }
}

/// Other systems refuse to create such a name.
#[cfg(target_os = "linux")]
#[test]
fn name_that_is_not_utf_8_is_checked_and_fixed() {
    use std::os::unix::ffi::OsStrExt;

    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.py");
    let sandbox = Sandbox::new();
    for fixer in ["doclint --fix", "doclint --diff | patch -p1"] {
        sandbox.write(name, DAMAGED);
        assert_eq!(sandbox.collect_field("path", ""), ["caf\u{fffd}.py"]);
        sandbox.run_shell(fixer).assert_exit_code(0);
        assert_eq!(sandbox.read(name), REPAIRED);
    }
}

#[test]
fn closed_pipe_ends_quietly_with_the_status_of_the_check() {
    let sandbox = Sandbox::with_files(&[("a.py", &"# 5%!o(MISSING)f it\n".repeat(2000))]);
    for arguments in ["--output-format concise", "--output-format json", "--output-format junit", "--diff"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Run::from_command(sandbox.create_command(arguments).arg("--quiet").stdout(writer))
                .assert_exit_code(1)
                .stderr,
            ""
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn report_that_cannot_be_written_fails_the_run() {
    let sandbox = Sandbox::with_files(&[("a.py", REPAIRED)]);
    sandbox
        .run_shell("doclint --output-format json >/dev/full")
        .assert_exit_code(2)
        .assert_stderr_contains("cannot print: No space left");
}

#[test]
fn file_past_the_size_limit_is_refused_unread() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    File::create(sandbox.get_path("huge.py")).unwrap().set_len(101 << 20).unwrap();
    sandbox
        .run("--fix")
        .assert_exit_code(2)
        .assert_stderr_contains("huge.py: larger than the limit of 100 MiB");
    assert_eq!(sandbox.read("a.py"), REPAIRED);
}

#[test]
fn file_with_a_posix_lock_is_not_replaced() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    let file = File::options().write(true).open(sandbox.get_path("a.py")).unwrap();
    rustix::fs::fcntl_lock(&file, rustix::fs::FlockOperation::LockExclusive).unwrap();
    sandbox.run("--fix").assert_exit_code(2).assert_stderr_contains("another program has locked it");
    assert_eq!(sandbox.read_contents(), [("a.py".into(), DAMAGED.into())]);
}

#[test]
fn hangup_stays_ignored_under_nohup() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    let file = File::open(sandbox.get_path("a.py")).unwrap();
    file.lock().unwrap();
    let mut child = sandbox.create_program_command("nohup").args([BINARY, "--fix"]).spawn().unwrap();
    wait_for_write(&sandbox, &mut child);
    sandbox.run_shell(&format!("kill -HUP {}", child.id()));
    file.unlock().unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.signal(), None);
}
