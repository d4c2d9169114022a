# From the repository's root: docker build -f configs/Dockerfile -t wirescore .
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/wirescore ./cmd/wirescore \
    && mkdir /out/empty

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/wirescore /usr/local/bin/wirescore
COPY LICENSE configs/kafka-gateway.yaml configs/kafka-scorer.yaml /etc/wirescore/
# A new volume takes the owner of the folder that it covers.
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /trust
USER 65532:65532
ENV WIRESCORE_DATA=/data
EXPOSE 7878 7879
ENTRYPOINT ["wirescore"]
# These addresses need WIRESCORE_TOKEN: without it, wirescore does not start.
CMD ["serve", "--proxy", "0.0.0.0:7878", "--http", "0.0.0.0:7879"]
