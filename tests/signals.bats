#!/usr/bin/env bats
# Signals that can be caught: a run writes its step, and no tool leaves a temporary file.
# shellcheck disable=SC2016 # scripts expand their own variables

load helpers
load faults

@test "SIGINT, SIGTERM, SIGUSR1, SIGHUP and SIGXCPU finish the step and write it" {
	mill > first.ccp
	faults <<- 'END'
		options = ("-i", "first.ccp", "--every", 9)
		for driver in ("run", "loop"):
		    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGHUP, signal.SIGXCPU):
		        with Job(command(driver, *ENDLESS, *options, "-o", "out.ccp")) as job:
		            wait_for(lambda: size("out.ccp"))
		            os.killpg(job.pid, number)
		            check_stopped(driver, job.ending(), number, options)
		        os.unlink("out.ccp")
	END
}

@test "ranks stop at one step, whether mpirun or one of them gets the signal" {
	needs_mpi
	mill > first.ccp
	faults <<- 'END'
		options = ("-i", "first.ccp", "--every", 9)
		for number in (signal.SIGUSR1, signal.SIGTERM):
		    with Job(command("mpi", *ENDLESS, *options, "-o", "out.ccp")) as job:
		        wait_for(lambda: size("out.ccp"))
		        os.kill(job.pid if number == signal.SIGUSR1 else job.members("ccp-mpi")[-1], number)
		        check_stopped("mpi", job.ending(), number, options)
		    os.unlink("out.ccp")
	END
}

@test "a stopped run writes its step without --every, even over its input" {
	ball > first.ccp
	cp first.ccp out.ccp
	faults <<- 'END'
		with Job(command("run", *ENDLESS, "-i", "out.ccp", "-o", "out.ccp")) as job:
		    wait_for(lambda: is_stepping(job.pid))
		    job.terminate()
		    check_stopped("run", job.ending(), signal.SIGTERM, ("-i", "first.ccp"))
	END
}

@test "a signal that is repeated at once, as by timeout, is one, but a later one ends the run, unless it is a hangup" {
	ball > first.ccp
	faults <<- 'END'
		pipeline = "(head -c 1; touch begun; until [ -e go ]; do sleep 0.01; done; cat) | " + STAGES
		for pause, second in (0.3, signal.SIGTERM), (0.001, signal.SIGTERM), (0.3, signal.SIGHUP):
		    with Job(["ccp-loop", "-n9", "-i", "first.ccp", "-o", "out.ccp", pipeline]) as job:
		        wait_for(lambda: os.path.exists("begun"))
		        job.terminate()
		        time.sleep(pause)
		        job.send_signal(second)
		        if (pause, second) == (0.3, signal.SIGTERM):
		            assert job.ending() == (-signal.SIGTERM, "") and not os.path.exists("out.ccp")
		        else:
		            Path("go").touch()
		            assert job.ending() == (-signal.SIGTERM, "ccp-loop: stopped by SIGTERM at step 1\n")
		    os.unlink("begun")
		    Path("go").unlink(missing_ok=True)
	END
	has_steps out.ccp 1
}

@test "an ignored signal stays ignored, and one that comes before the input ends the run at once" {
	ball > first.ccp
	faults <<- 'END'
		words = command("run", *ENDLESS, "-o", "out.ccp")
		with Job(words + ["-i", "first.ccp"], lambda: signal.signal(signal.SIGINT, signal.SIG_IGN)) as job:
		    wait_for(lambda: is_stepping(job.pid))
		    job.send_signal(signal.SIGINT)
		    job.terminate()
		    assert "stopped by SIGTERM" in job.ending()[1]
		with Job(words, stdin=subprocess.PIPE) as job:
		    time.sleep(0.1)
		    job.terminate()
		    assert job.ending() == (-signal.SIGTERM, "")
	END
}

@test "Ctrl-C ends a shell's loop, and the step gets through tee -ip but not past a dead reader" {
	mill > first.ccp
	faults <<- 'END'
		options = ("-i", "first.ccp", "--every", 9, "--compress", 1)
		for driver in ("run", "loop"):
		    words = shlex.join(command(driver, *ENDLESS, *options))
		    script = f"for i in 1 2; do {words} -o out.ccp; done"
		    for script in (script, f"{words} | tee -ip out.ccp | cat > /dev/null"):
		        with Job(["bash", "-c", script]) as job:
		            wait_for(lambda: size("out.ccp"))
		            os.killpg(job.pid, signal.SIGINT)
		            status, said = job.ending()
		        assert status in (130, -signal.SIGINT)  # the shell's
		        check_stopped(driver, (-signal.SIGINT, said), signal.SIGINT, options)
		        os.unlink("out.ccp")
		    # A reader that does not read keeps the run in the middle of a frame.
		    with Job(["bash", "-c", f"{words} --every 1 --compress none | sleep 60"]) as job:
		        wait_for(lambda: job.members("ccp-" + driver))
		        pid = job.members("ccp-" + driver)[0]  # a child has its name until it execs
		        wait_for(lambda: int(open(f"/proc/{pid}/io").readlines()[1].split()[1]) > 600000)
		        time.sleep(0.2)
		        os.killpg(job.pid, signal.SIGINT)
		        said = job.ending()[1]
		    assert said.startswith(f"ccp-{driver}: stopped by SIGINT") and said.count("\n") == 1, said
	END
}

@test "ccp-loop writes its last whole lap if the signal kills its stages too, or they stall" {
	mill > first.ccp
	faults <<- 'END'
		options = ("-i", "first.ccp", "--every", 9)
		for stages_get in (signal.SIGTERM, signal.SIGSTOP):
		    with Job(command("loop", *ENDLESS, *options, "-o", "out.ccp")) as job:
		        wait_for(lambda: size("out.ccp"))
		        stages = [pid for pid in job.members() if pid != job.pid]
		        os.killpg(os.getpgid(stages[0]), signal.SIGSTOP)
		        job.terminate()
		        with contextlib.suppress(ProcessLookupError):
		            if stages_get == signal.SIGTERM:
		                os.killpg(os.getpgid(stages[0]), signal.SIGTERM)
		                os.killpg(os.getpgid(stages[0]), signal.SIGCONT)
		        check_stopped("loop", job.ending(), signal.SIGTERM, options)
		    os.unlink("out.ccp")
	END
}

# interrupt_tools SIGNALS [WORD...]: each tool, run after the words, gets each signal while it has a
# temporary file. It has one for long if -o names its input.
interrupt_tools() {
	ball | ccp-run -n 200 --every 1 > short.ccp
	faults <<- END
		frames = content("short.ccp") * 60
		Path("in.ccp").write_bytes(frames)
		Path("one.ccp").write_bytes(first := frames[: listing("short.ccp")[0][1]])
		before = sorted(os.listdir())
		over = " -i in.ccp -o in.ccp"
		tools = ["ccp-frames --compress 19" + over, "ccp-edit" + over, "ccp-render --animate -i in.ccp",
		         "ccp-run -n 1e9 --every 1 -i one.ccp -o one.ccp"]
		if "$1" != "KILL":  # HDF5 needs a name
		    tools += ["ccp-export --to vtkhdf -i in.ccp", "ccp-export --to vtkhdf -i in.ccp -o one.ccp"]
		for tool, name in itertools.product(tools, "$1".split()):
		    if tool.startswith("ccp-run") and name in ("INT", "TERM", "HUP"):
		        continue
		    number = signal.Signals["SIG" + name]
		    with Job(shlex.split("${*:2} nice " + tool), stdout=subprocess.DEVNULL) as job:
		        wait_for(lambda: holds_temporary(job.pid) or job.poll() is not None)
		        if "${*:2}" and " -o " in tool:
		            wait_for(temporaries)
		        job.send_signal(number)
		        assert job.ending() == (-number, ""), tool
		    assert sorted(os.listdir()) == before and content("in.ccp") == frames, tool
		    assert content("one.ccp") == first, tool
	END
}

@test "no tool leaves a temporary file, or harms its target, when a signal ends it" {
	interrupt_tools 'INT TERM HUP'
}

@test "nor after SIGKILL, where files can be nameless" {
	"$PYTHON" -c 'import os; os.open(".", os.O_TMPFILE | os.O_RDWR)' || skip "no O_TMPFILE here"
	interrupt_tools KILL
}

@test "where files need names, a signal that can be caught removes them" {
	needs_mounts
	# Without /proc/self/fd, as on a file system that lacks O_TMPFILE.
	echo 'mount -t tmpfs tmpfs /proc/$$/fd && exec "$@"' > hide
	interrupt_tools 'INT TERM HUP QUIT PIPE' unshare -rm sh hide
	unshare -rm sh hide ccp-frames short.ccp --last -o in.ccp
	has_steps in.ccp 200
}
