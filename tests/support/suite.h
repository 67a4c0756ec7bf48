#pragma once

#include <QByteArray>
#include <QObject>
#include <QString>

#include <memory>

namespace rankscope::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();

bool registerSuite(const char* sourceFile, SuiteFactory factory) noexcept;

/// Runs the suite that the first argument names, by its file's stem. Further arguments go to Qt Test.
/// The user's cache, settings and data folders are replaced by empty ones first.
int runSuite(int argc, char** argv);

/// A path under tests/data.
QString dataPath(const QString& relative);
/// The run folder of a case under tests/data/runs.
QString runPath(const QString& name);
QByteArray readFile(const QString& path);
/// Makes the folders above the file too.
void writeFile(const QString& path, const QByteArray& content);

} // namespace rankscope::test

/// Suites share a few programs, because linking one for each would take longer than running them.
#define RANKSCOPE_SUITE(Class)                                                                                         \
    [[maybe_unused]] static const bool registered##Class = rankscope::test::registerSuite(                             \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });
