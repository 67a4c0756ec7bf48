#include "tests/commands/harness.h"

#include <QTest>

using namespace rankscope::test;

class SuppressionsTest : public QObject {
    Q_OBJECT

    static QString sourceOf(const QString& name) { return dataPath("programs/suppressions/" + name); }

    /// The program, linked with a library that passes for MPI.
    static QString compiled(const Scratch& scratch, const QStringList& flags) {
        const QString library = scratch.filePath("libmpi.so.40");
        runProgram("gcc", {"-shared", "-fPIC", "-fno-omit-frame-pointer", "-w", sourceOf("library.c"), "-o", library});
        runProgram("g++", flags + QStringList{"-g", "-w", "-fno-omit-frame-pointer", sourceOf("faults.cc"), library,
                                              "-o", scratch.filePath("faults")});
        return scratch.filePath("faults");
    }

    static QString placeOfLineWith(const QByteArray& words) {
        const QByteArray source = readFile(sourceOf("faults.cc"));
        return "faults.cc:" + QString::number(source.left(source.indexOf(words)).count('\n') + 1);
    }

    static bool hasNoise(const QString& run) {
        return exportedIssues({run, "--all"}).size() > exportedIssues({run}).size();
    }

    /// Marks the issues whose line says "harmless", and returns the places of the others.
    static QStringList markHarmless(const QString& run) {
        const QByteArrayList lines = readFile(sourceOf("faults.cc")).split('\n');
        for (const QJsonValue issue : exportedIssues({run})) {
            if (lines.value(issue["location"]["line"].toInt() - 1).contains("// harmless")) {
                command({"triage", run, issue["id"].toString(), "--state", "not-a-problem"});
            }
        }
        return placesOfIssues(exportedIssues({run, "--state", "new"}));
    }

private Q_SLOTS:
    void valgrindThenReportsTheRestAndNothingElse_data() {
        QTest::addColumn<bool>("xml");
        QTest::newRow("xml") << true;
        QTest::newRow("text") << false;
    }

    void valgrindThenReportsTheRestAndNothingElse() {
        QFETCH(bool, xml);
        const Scratch scratch;
        const QString program = compiled(scratch, {});
        const auto check = [&](const QString& name, const QStringList& options) {
            const QString log = scratch.filePath(name + "/memcheck.0.log");
            writeFile(log, "");
            const QStringList output =
                xml ? QStringList{"--xml=yes", "--xml-file=" + log} : QStringList{"--log-file=" + log};
            const Finished done = runProgram("valgrind", QStringList{"--leak-check=full", "--track-origins=yes"} +
                                                             output + options + QStringList{program});
            return done.status == 0 ? scratch.filePath(name) : QString();
        };
        const QString first = check("first", {});
        QVERIFY(hasNoise(first));
        const QStringList rest = markHarmless(first);
        QCOMPARE(rest.size(), 5);
        const QString file = scratch.filePath("quiet.supp");
        command({"export", first, "--format", "valgrind-supp", "-o", file});
        QCOMPARE(placesOfIssues(exportedIssues({check("second", {"--suppressions=" + file}), "--all"})), rest);
    }

    void leakSanitizerThenReportsTheRest() {
        const Scratch scratch;
        const QString program = compiled(scratch, {"-fsanitize=leak"});
        const auto check = [&](const QString& name, const QString& options) {
            writeFile(scratch.filePath(name + "/job.out"),
                      runProgram(program, {}, {}, {"LSAN_OPTIONS=use_stacks=0:use_registers=0:" + options}).err);
            return scratch.filePath(name);
        };
        const QString first = check("first", "");
        QVERIFY(hasNoise(first));
        QStringList rest = markHarmless(first);
        const QString file = scratch.filePath("quiet.supp");
        command({"export", first, "--format", "sanitizer-supp", "-o", file});

        // LSan knows no lines, so the harmless leak that shares its function with a real one has to stay.
        QCOMPARE(readFile(file).count("# Left out: its rule would also match Leak in twoLeaks"), 1);
        rest.append(placeOfLineWith("harmless, beside a real leak"));
        rest.sort();
        QCOMPARE(placesOfIssues(exportedIssues({check("second", "suppressions=" + file), "--all"})), rest);
    }

    void otherSanitizersThenReportTheRest_data() {
        QTest::addColumn<QString>("sanitizer");
        QTest::addColumn<QString>("variable");
        QTest::newRow("ubsan") << "undefined" << "UBSAN_OPTIONS=print_stacktrace=1:";
        QTest::newRow("asan") << "address" << "ASAN_OPTIONS=halt_on_error=0:detect_leaks=0:";
    }

    void otherSanitizersThenReportTheRest() {
        QFETCH(QString, sanitizer);
        QFETCH(QString, variable);
        const Scratch scratch;
        const QString program = scratch.filePath("pairs");
        runProgram("gcc", {"-g", "-w", "-fsanitize=" + sanitizer, "-fsanitize-recover=all", sourceOf("pairs.c"), "-o",
                           program});
        const QString run = scratch.filePath("run");
        const auto check = [&](const QString& options) {
            writeFile(run + "/job.out", runProgram(program, {}, {}, {variable + options}).err);
            return exportedIssues({run});
        };
        QJsonArray issues = check("");
        QCOMPARE(issues.size(), 2);
        command({"triage", run, QJsonValue(issues.takeAt(0))["id"].toString(), "--state", "not-a-problem"});
        command({"export", run, "--format", "sanitizer-supp", "-o", scratch.filePath("quiet.supp")});
        QCOMPARE(placesOfIssues(check("suppressions=" + scratch.filePath("quiet.supp"))), placesOfIssues(issues));
    }

    void framesOfUnloadedLibrariesNeitherBlockARuleNorMakeOne() {
        const Scratch scratch;
        const auto leak = [](const QByteArrayList& callers) {
            return "==7== 8 bytes in 1 blocks are definitely lost in loss record 1 of 3\n"
                   "==7==    at 0x48407B4: malloc (vg_replace_malloc.c:381)\n==7==    by 0x109000: " +
                   callers.join("\n==7==    by 0x109000: ") + "\n==7== \n";
        };
        writeFile(scratch.filePath("run/job.out"),
                  leak({"setup (halo.c:13)", "main (main.c:47)"}) +
                      leak({"???", "???", "???", "PMPI_Init (in /usr/lib/libmpi.so.40)", "main (main.c:38)"}));
        const QStringList arguments{"export", scratch.filePath("run"), "--format", "valgrind-supp"};
        QVERIFY(command(arguments).out.contains("obj:*\n   fun:PMPI_Init\n"));

        writeFile(scratch.filePath("run/job.out"), leak({"???", "???"}));
        command({"triage", scratch.filePath("run"),
                 exportedIssues({scratch.filePath("run"), "--all"}).at(0)["id"].toString(), "--state",
                 "not-a-problem"});
        QVERIFY(command(arguments).out.contains("# Left out: its stack names too little"));
    }

    void leavesOutARuleThatWouldHideAFault() {
        const Scratch scratch;
        // With neither a line nor a mangled name, no rule can tell these two apart.
        const QString run = scratch.runWith(
            "run", {{.function = "Grid<int>::at(int)", .line = 0}, {.function = "Mesh::at(int)", .line = 0}});
        const QJsonArray issues = exportedIssues({run});
        QCOMPARE(issues.size(), 2);
        command({"triage", run, issues.at(0)["id"].toString(), "--state", "not-a-problem", "--note", "a\n{\nb"});
        const QByteArray file = command({"export", run, "--format", "valgrind-supp", "--state", "not-a-problem"}).out;
        QVERIFY(file.contains("would also match") && file.contains(issues.at(1)["id"].toString().toUtf8()));
        for (const QByteArray& line : file.split('\n')) {
            QVERIFY2(line.isEmpty() || line.startsWith('#'), line);
        }
    }
};

RANKSCOPE_SUITE(SuppressionsTest)
#include "suppressions_test.moc"
