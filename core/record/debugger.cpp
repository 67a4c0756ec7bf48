#include "core/record/debugger.h"

#include "core/model/qt_text.h"
#include "core/model/text.h"
#include "core/model/user_error.h"

#include <QJsonObject>

#include <cstdio>
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rankscope {
namespace {

constexpr std::chrono::minutes longestSample{3};
/// A sample has this name until it is whole, or as whole as it will get.
constexpr std::string_view sampleInProgress = "stacks.partial";

/// Lets the program reach its exec, then has it stop only for faults, and for the keeper's SIGURG, which asks for a
/// sample. That signal does nothing to a program that gdb has left meanwhile. A command file written for plain gdb says
/// `run`, which must not start the program a second time.
/// The rank's folder is gdb's descriptor 0, so that no path has to be quoted in gdb's language.
constexpr std::string_view gdbWatchScript = R"(set breakpoint pending on
set print thread-events off
handle all nostop noprint pass
handle SIGINT nostop noprint pass
set auto-solib-add on
tcatch exec
continue
handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT SIGSYS stop print pass
catch signal SIGURG
define run
  continue
end
define rankscope-watch
  while $_isvoid($_exitcode) && $_isvoid($_exitsignal)
    set $signal = $_siginfo.si_signo
    if $signal == $urgent && $_siginfo._sifields._kill.si_pid == $keeper
      set logging file /proc/self/fd/0/stacks.partial
      set logging redirect on
      set logging on
      thread apply all backtrace 200
      set logging off
      shell mv /proc/self/fd/0/stacks.partial /proc/self/fd/0/stacks.done
    end
    if $signal != $urgent && $signal != $trap
      thread apply all backtrace 200
      detach
      loop_break
    end
    continue
  end
end
)";

} // namespace

Debugger::Debugger(const CheckedProgram& program, const RankFolder& folder, pid_t pid)
    : program_(program), folder_(folder), pid_(pid) {}

pid_t Debugger::startGdb(const std::vector<std::string>& arguments, const std::string& output) const {
    const os::Descriptor log = os::openToAppend(folder_.file(output));
    if (!log) {
        os::fail("cannot write " + folder_.file(output));
    }
    std::vector<std::string> command{"gdb", "-nx", "-batch", "-iex", "set language c"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    // Thousands of ranks must not all ask a server for symbols, and the reader knows gdb's English only.
    const os::Environment variables{
        {"DEBUGINFOD_URLS", ""}, {"LD_PRELOAD", ""}, {"LANGUAGE", "C"}, {"SHELL", "/bin/sh"}};
    return os::spawn(command, variables, [&] {
        dup2(open(folder_.path().c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(log.get(), STDOUT_FILENO);
        dup2(log.get(), STDERR_FILENO);
        os::SignalState{}.restore();
    });
}

void Debugger::watch(const std::string& commandFile) {
    script_ = os::Descriptor(memfd_create("rankscope.gdb", MFD_CLOEXEC));
    const auto variable = [](const std::string& name, int value) {
        return "set $" + name + " = " + std::to_string(value) + "\n";
    };
    os::writeAll(script_.get(), variable("keeper", getpid()) + variable("urgent", SIGURG) + variable("trap", SIGTRAP) +
                                    std::string(gdbWatchScript));
    std::vector<std::string> arguments{
        "-iex", "set auto-solib-add off",
        "-p",   std::to_string(pid_),
        "-x",   "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(script_.get())};
    arguments.insert(arguments.end(), program_.extraArguments().begin(), program_.extraArguments().end());
    if (!commandFile.empty()) {
        arguments.insert(arguments.end(), {"-x", commandFile});
    }
    arguments.insert(arguments.end(), {"-ex", "rankscope-watch"});
    watcher_ = startGdb(arguments, "gdb.txt");
    while (os::statusField(pid_, "TracerPid") == 0) {
        if (waitpid(watcher_, nullptr, WNOHANG) != 0) {
            throw UserError("gdb could not attach to the program: " + folder_.file("gdb.txt") + " says why");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

pid_t Debugger::processToSample() const {
    const auto usesMpi = [](pid_t pid) {
        return contains(os::readWhole("/proc/" + std::to_string(pid) + "/maps"), "/libmpi");
    };
    if (usesMpi(pid_)) {
        return pid_;
    }
    const std::vector<pid_t> descendants = os::descendantsOf(pid_);
    for (const pid_t descendant : descendants) {
        if (usesMpi(descendant)) {
            return descendant;
        }
    }
    return program_.startsAnother() && !descendants.empty() ? descendants.back() : pid_;
}

void Debugger::sample() {
    if (sampling()) {
        return;
    }
    if (os::findProgram("gdb").empty()) {
        os::warn("a sample of the stacks needs gdb, which is not on PATH");
        return;
    }
    const pid_t target = processToSample();
    const std::string number = std::to_string(target);
    if (watcher_ != 0 && target == pid_) {
        kill(pid_, SIGURG);
    } else {
        std::vector<std::string> arguments{"-p", number};
        if (isValgrind(program_.checker())) {
            arguments = {
                "-ex", "set sysroot /", "-ex", "set remotetimeout 60", "-ex", "target remote | vgdb --pid=" + number};
        }
        arguments.insert(arguments.end(), {"-ex", "thread apply all backtrace 200", "-ex", "detach"});
        try {
            sampler_ = startGdb(arguments, std::string(sampleInProgress));
        } catch (const UserError& error) {
            os::warn(error.what());
            return;
        }
    }
    unfinished_ = QStringLiteral("stacks.%1.txt").arg(++samples_, 4, 10, QChar(u'0')).toStdString();
    giveUpAt_ = os::Clock::now() + longestSample;
}

void Debugger::advance() {
    if (!sampling()) {
        return;
    }
    const bool late = os::Clock::now() >= giveUpAt_;
    if (sampler_ != 0) {
        if (late) {
            kill(sampler_, SIGKILL);
        }
        return;
    }
    const std::string path = folder_.file(unfinished_);
    if (std::rename(folder_.file("stacks.done").c_str(), path.c_str()) == 0 || late || watcher_ == 0) {
        folder_.note("sample", {{QStringLiteral("file"), toQString(unfinished_)}});
        unfinished_.clear();
    }
}

void Debugger::childEnded(pid_t child) {
    if (child == sampler_) {
        sampler_ = 0;
        std::rename(folder_.file(sampleInProgress).c_str(), folder_.file("stacks.done").c_str());
    } else if (child == watcher_) {
        watcher_ = 0;
    }
}

} // namespace rankscope
