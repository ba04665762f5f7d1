#include "tests/agreement/llvm_profiles.h"

#include <fstream>
#include <map>
#include <utility>

#include "cxxremap/index.h"
#include "gtest/gtest.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cxxremap {
namespace {

std::string WriteIndexed(const std::string& name, const ModelProgram& program) {
  llvm::InstrProfWriter writer;
  llvm::cantFail(writer.mergeProfileKind(llvm::InstrProfKind::IRInstrumentation));
  for (const auto& [id, function] : program) {
    const std::string function_name = function.IrName();
    llvm::NamedInstrProfRecord record(function_name, function.body_hash,
                                      {static_cast<uint64_t>(id)});
    if (const auto callee = program.find(function.callee); callee != program.end()) {
      const InstrProfValueData target = {NameHash(callee->second.IrName()), 1};
      record.addValueData(llvm::IPVK_IndirectCallTarget, 0, target, nullptr);
    }
    writer.addRecord(std::move(record), [](llvm::Error e) { llvm::cantFail(std::move(e)); });
  }
  return WriteTempFile(name, writer.writeBuffer()->getBuffer().str());
}

std::string WriteSamples(const std::string& name, const ModelProgram& program, bool md5) {
  std::map<int, std::string> names;
  for (const auto& [id, function] : program) names[id] = function.Symbol();
  llvm::sampleprof::SampleProfileMap all;
  for (const auto& [id, function] : program) {
    llvm::sampleprof::FunctionSamples& samples = all.create(llvm::StringRef(names[id]));
    samples.addTotalSamples(id);
    samples.addBodySamples(1, 0, id);
    if (const auto callee = names.find(function.callee); callee != names.end()) {
      samples.addCalledTargetSamples(1, 0, llvm::sampleprof::FunctionId(callee->second), 1);
    }
  }
  std::string path = WriteTempFile(name, "");
  const auto writer =
      llvm::sampleprof::SampleProfileWriter::create(path, llvm::sampleprof::SPF_Ext_Binary);
  if (md5) (*writer)->setUseMD5();
  EXPECT_FALSE((*writer)->write(all));
  return path;
}

}  // namespace

std::string NameIn(Format format, const ModelFunction& function) {
  return format == Format::kIndexed ? function.IrName() : function.Symbol();
}

std::string WriteTempFile(const std::string& name, const std::string& bytes) {
  std::string path = testing::TempDir() + "/" + name;
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string WriteWithLlvm(Format format, const std::string& name, const ModelProgram& program) {
  if (format == Format::kIndexed) return WriteIndexed(name, program);
  return WriteSamples(name, program, format == Format::kMd5Samples);
}

Answer ReadWithLlvm(Format format, const std::string& path, const ModelFunction& function) {
  const auto files = llvm::vfs::getRealFileSystem();
  if (format == Format::kIndexed) {
    const auto reader = llvm::cantFail(llvm::IndexedInstrProfReader::create(path, *files));
    const auto record =
        llvm::expectedToOptional(reader->getInstrProfRecord(function.IrName(), function.body_hash));
    if (!record) return {};
    if (record->getNumValueSites(llvm::IPVK_IndirectCallTarget) == 0) return {record->Counts[0]};
    return {record->Counts[0],
            record->getValueArrayForSite(llvm::IPVK_IndirectCallTarget, 0).front().Value};
  }
  llvm::LLVMContext context;
  const auto reader = llvm::sampleprof::SampleProfileReader::create(path, context, *files);
  EXPECT_FALSE((*reader)->read());
  const auto* samples = (*reader)->getSamplesFor(function.Symbol());
  if (samples == nullptr) return {};
  const auto& targets = samples->getBodySamples().begin()->second.getCallTargets();
  return {samples->getTotalSamples(), targets.empty() ? 0 : targets.begin()->first.getHashCode()};
}

}  // namespace cxxremap
