#pragma once

namespace CLI {
class App;
}

namespace rankscope {

/// Adds `record`. Its callback runs the program and sets `exitStatus`, or throws a UserError. It forks, and the program
/// inherits the environment and signal handling: start no thread and change neither before it.
void addRecordCommand(CLI::App& app, int& exitStatus);

} // namespace rankscope
