#!/bin/sh
# Regenerates the Go and Python code of the protocol. It needs protoc 33.
set -eu
cd "$(dirname "$0")/../.."
wire=internal/wire
python=sdk/python/dcbn_plugin
protoc -I $wire \
  --plugin=protoc-gen-go="$(go tool -modfile=tools.mod -n protoc-gen-go)" \
  --plugin=protoc-gen-go-grpc="$(go tool -modfile=tools.mod -n protoc-gen-go-grpc)" \
  --go_out=paths=source_relative:$wire --go-grpc_out=paths=source_relative:$wire \
  --python_out=$python --pyi_out=$python dcbn_plugin.proto
