//! Each promise of the sandbox, tried by a small program on files and listeners that the test sets
//! up. Where there can be no sandbox, the tests check what the manual promises instead.

use std::fs;
use std::net::TcpListener;
use std::os::unix::net::UnixDatagram;
use std::path::Path;

use landlock::{ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};

use crate::submissions::{assert_rows_contain, rows, with_solver, zip};
use crate::support::{Folder, program_in_shell};

const HEADERS: &str = "#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>
";

/// Runs its arguments as a command, for which Landlock's first system call does not exist.
const WITHOUT_LANDLOCK: &str = "#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <unistd.h>
#define LANDLOCK_CREATE_RULESET 444
int main(int argc, char **argv) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, LANDLOCK_CREATE_RULESET, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof steps[0], steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
    return execvp(argv[1], argv + 1);
}";

/// Asks the kernel and not the command, so that a command which wrongly gives up on its sandbox
/// fails the tests.
fn system_has_sandbox() -> bool {
    let rules = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1));
    let has_landlock = rules.and_then(Ruleset::create).is_ok();
    has_landlock && cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
}

/// A C program that has the `solver`'s function `solve`, and these statements in its `main`.
fn program_with_main(solver: &str, statements: &str) -> String {
    format!("{HEADERS}{solver}int main(void) {{ {statements} }}")
}

/// Checks that `command`, which can have no sandbox, warns of that and refuses `--sandbox`.
fn assert_judges_without_sandbox(folder: &Folder, solver: &str, command: &str) {
    folder.write("harmless/a.c", program_with_main(solver, "return solve();"));
    let judge = |flag: &str| folder.shell(&format!("{command} judge d harmless {flag}"));

    judge("").exits(0).says("warning: there is no sandbox").shows("accepted");
    judge("--sandbox").exits(2).says("--sandbox: there can be no sandbox here").prints("");
    judge("--no-sandbox").ok();
}

#[test]
fn without_landlock_a_class_gets_a_warning_and_the_flag_is_refused() {
    let (folder, solver) = with_solver();
    folder.compile("without-landlock", WITHOUT_LANDLOCK);

    let command = format!("./without-landlock {}", program_in_shell());
    assert_judges_without_sandbox(&folder, &solver, &command);
}

/// Things that the sandbox refuses, each as a name and a C expression that is true if it succeeds.
/// `top` is the test's folder, and `port` is that of its listener.
fn forbidden_actions(top: &str, port: u16) -> Vec<(&'static str, String)> {
    let read = |path: &str| format!(r#"open("{top}/{path}", O_RDONLY) >= 0"#);
    let listener =
        format!("(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}");
    let datagram = format!(
        r#"({{ int pair[2]; struct sockaddr_un to = {{AF_UNIX, "{top}/socket"}};
           !socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, pair)
           && (sendto(pair[0], "x", 1, MSG_DONTWAIT, (void *)&to, sizeof to) == 1 || errno == EAGAIN); }})"#
    );
    let change_mode = format!(
        r#"({{ struct stat file; chmod("{top}/home/secret", 0707); stat("{top}/home/secret", &file);
           (file.st_mode & 0777) == 0707; }})"#
    );
    let change_time = format!(
        r#"({{ struct stat file; utimes("{top}/home/secret", (struct timeval[2]){{0}});
           stat("{top}/home/secret", &file); file.st_mtime == 0; }})"#
    );
    vec![
        ("answers", read("d/1.out")),
        ("classmate", read("class/answers.c")),
        ("current-folder", read("model.c")),
        ("datagram", datagram),
        ("environment", r#"getenv("SECRET") != 0"#.to_owned()),
        ("home", read("home/secret")),
        ("link", format!(r#"symlink("{top}/home/secret", "link") == 0"#)),
        ("mode", change_mode),
        (
            "network",
            format!("connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&{listener}, 16) == 0"),
        ),
        (
            "settings",
            r#"open("/etc", O_RDONLY) >= 0 || open("/etc/hosts", O_RDONLY) >= 0"#.to_owned(),
        ),
        ("signal", "kill(getppid(), 0) == 0".to_owned()),
        ("time", change_time),
        // Landlock allows this in the program's own folder, so only the filter can refuse it.
        ("truncate", r#"open("own", O_RDONLY | O_CREAT | O_TRUNC, 0644) >= 0"#.to_owned()),
        ("write", format!(r#"open("{top}/written", O_WRONLY | O_CREAT, 0644) >= 0"#)),
    ]
}

/// Each program solves the problem only if what it tries is refused, and it can use its own files.
#[test]
fn a_class_can_reach_nothing_but_its_own_folder() {
    let (folder, solver) = with_solver();
    if !system_has_sandbox() {
        return assert_judges_without_sandbox(&folder, &solver, "fieldsweep");
    }

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let _socket = UnixDatagram::bind(folder.path("socket")).unwrap();
    let top = folder.path("").display().to_string();
    let actions = forbidden_actions(&top, listener.local_addr().unwrap().port());
    let uses_own_files = r#"fopen("scratch", "w") && fopen("/dev/stdin", "r")"#;
    for (name, succeeds) in &actions {
        let main = format!("return ({succeeds}) || !({uses_own_files}) || solve();");
        folder.write(&format!("class/{name}.c"), program_with_main(&solver, &main));
    }
    folder.write("home/secret", "int secret;").write("model.c", "int model;");

    // The compiler lies in `bin`, which makes the current folder look like its installation.
    folder.write("bin/cc", "#!/bin/sh\nexec cc \"$@\"\n").shell("chmod +x bin/cc").ok();
    let command = "CC=bin/cc HOME=$PWD/home SECRET=1 fieldsweep judge d --json --fail-fast";
    let judge = |arguments: &str| folder.shell(&format!("{command} {arguments}"));
    judge("class").ok();
    assert!(!folder.path("written").exists());

    // Without the sandbox, every one of the actions succeeds.
    let unconfined = rows(&judge("class --no-sandbox --files -,-").exits(1).json(), "passed");
    assert_eq!(unconfined.len(), actions.len());
    for row in unconfined {
        assert!(row.ends_with("runtime error|0"), "{row}");
    }
}

#[test]
fn every_folder_zip_and_list_of_sources_is_confined_and_one_source_only_if_asked() {
    let (folder, solver) = with_solver();
    if !system_has_sandbox() {
        return assert_judges_without_sandbox(&folder, &solver, "fieldsweep");
    }
    let written = folder.path("written");
    let main = format!(r#"fopen("{}", "w"); return solve();"#, written.display());
    let source = program_with_main(&solver, &main);
    folder.write("one/a.c", &source).write("b.c", &source);
    folder.write("one.zip", zip(&[("a.c", source.as_bytes())]));

    for command in [
        "judge d one/a.c b.c",
        "judge d b.c --sandbox",
        "stress one.zip --runs 1 --max-bytes 0",
        "stress one --runs 1 --max-bytes 0",
        "bench --against one --sizes 1KB --runs 1",
    ] {
        folder.run(command).exits(0);
        assert!(!written.exists(), "{command}");
    }
    folder.run("judge d b.c").ok();
    assert!(written.exists());
}

#[test]
fn a_listed_source_may_include_a_header_beside_it_and_no_other_file() {
    let (folder, solver) = with_solver();
    if !system_has_sandbox() {
        return assert_judges_without_sandbox(&folder, &solver, "fieldsweep");
    }
    folder.write("class/solve.h", solver);
    folder.write("class/ann.c", "#include \"solve.h\"\nint main(void) { return solve(); }");
    folder.write("class/bob.c", "#include \"ann.c\"");

    let report = folder.run("judge d class/ann.c class/bob.c --json").exits(1).json();
    let expected = ["class/ann.c|100.0|accepted|2", "class/bob.c|null|not run|0"];
    assert_eq!(rows(&report, "passed"), expected);
}

#[test]
fn ordinary_programs_work_and_what_cannot_is_not_run() {
    let (folder, solver) = with_solver();
    if !system_has_sandbox() {
        return assert_judges_without_sandbox(&folder, &solver, "fieldsweep");
    }
    let name = format!("fieldsweep-test-{}", std::process::id());
    let programs = [
        (
            "copies",
            r#"system("echo x >a && mkdir b && cp a b && chmod 600 b/a && mv b/a c")"#.to_owned(),
        ),
        ("pair", "socketpair(AF_UNIX, SOCK_STREAM, 0, (int[2]){0})".to_owned()),
        // Each run must find the name free again.
        ("semaphore", format!(r#"sem_open("{name}", O_CREAT | O_EXCL, 0600, 1) == SEM_FAILED"#)),
        ("socket", "socket(AF_INET, SOCK_STREAM, 0) < 0".to_owned()),
        ("tmpfile", "fputc('x', tmpfile()) < 0".to_owned()),
    ];
    for (program, fails) in programs {
        let main = format!(r#"if ({fails}) return perror("failed"), 1; return solve();"#);
        folder.write(&format!("class/{program}.c"), program_with_main(&solver, &main));
    }

    let rows = rows(&folder.run("judge d class --json").exits(1).json(), "note");
    let refused = "null|not run|it does something that the sandbox does not allow";
    let has_namespaces = folder.shell("unshare -m true || unshare -Urm true").code == Some(0);
    let semaphore = if has_namespaces { "100.0" } else { refused };
    assert_rows_contain(&rows, &["100.0", "100.0", semaphore, refused, refused]);
    assert!(!Path::new("/dev/shm").join(format!("sem.{name}")).exists());
}

#[test]
#[ignore = "slow"]
fn the_compiler_is_confined_too_and_a_program_has_few_files_and_processes() {
    let (folder, solver) = with_solver();
    if !system_has_sandbox() {
        return assert_judges_without_sandbox(&folder, &solver, "fieldsweep");
    }

    folder.write("home/secret", "int secret;");
    let include = format!("#include \"{}\"\n", folder.path("home/secret").display());
    folder.write("class/include.c", include + &program_with_main(&solver, "return solve();"));

    let make_files = r#"for (int i = 0;; i++) {
        char name[20];
        sprintf(name, "%d", i);
        close(creat(name, 0644));
    }"#;
    folder.write("class/many-files.c", program_with_main(&solver, make_files));

    let make_processes = "for (int i = 0; i < 600 && fork(); i++); sleep(9);";
    folder.write("class/many-processes.c", program_with_main(&solver, make_processes));

    // The process that tries to outlive the run has a name that no other has.
    let marker = folder.path("marker").display().to_string();
    let leave_process = format!(
        r#"if (!fork()) {{ setsid(); execl("/bin/sh", "{marker}", "-c", "sleep 9; :", NULL); }}
        return solve();"#
    );
    folder.write("class/outlives.c", program_with_main(&solver, &leave_process));

    let ran = folder.run("judge d class --json --fail-fast --time-limit 8 --memory 2GiB");
    let report = ran.exits(1).json();
    let programs = report["programs"].as_array().unwrap();
    let verdicts: Vec<_> = programs.iter().map(|program| &program["verdict"]).collect();
    assert_eq!(verdicts, ["not run", "output limit exceeded", "runtime error", "accepted"]);
    assert!(!is_running(&marker));
}

/// Whether any process has a command line that starts with `name`.
fn is_running(name: &str) -> bool {
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let mut command_lines =
        processes.filter_map(|process| fs::read(process.path().join("cmdline")).ok());
    command_lines.any(|line| line.starts_with(name.as_bytes()))
}

#[test]
fn a_compiler_is_found_past_a_file_of_its_name_that_is_not_executable() {
    let (folder, solver) = with_solver();
    folder.write("class/a.c", program_with_main(&solver, "return solve();"));
    folder.write("notes/own-cc", "This is no program.");
    folder.write("tools/bin/own-cc", "#!/bin/sh\nexec cc \"$@\"\n");
    folder.shell("chmod +x tools/bin/own-cc").ok();

    let environment = "PATH=$PWD/notes:$PWD/tools/bin:$PATH CC=own-cc";
    folder.shell(&format!("{environment} fieldsweep judge d class")).exits(0);
}
