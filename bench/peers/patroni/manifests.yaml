# Three Patroni members, for a namespace of their own. bench/postgres/patroni.ts fills in the variables.
apiVersion: v1
kind: Secret
metadata:
  name: db
stringData:
  patroni.yaml: |
    scope: db
    kubernetes:
      namespace: ${NAMESPACE}
      labels: { application: patroni }
      # The mode that Patroni recommends: one write takes the lease and moves the Service.
      use_endpoints: true
      bypass_api_service: true
    restapi:
      listen: 0.0.0.0:8008
    bootstrap:
      dcs:
        ttl: ${TTL}
        loop_wait: ${LOOP_WAIT}
        retry_timeout: ${RETRY_TIMEOUT}
        # Neither strict nor quorum. With those, a new primary's first commit also waits for a standby to follow it.
        synchronous_mode: true
        postgresql:
          use_pg_rewind: true
          parameters:
            wal_retrieve_retry_interval: 1s
          pg_hba:
            - local all all trust
            - host all all all scram-sha-256
            - host replication replicator all scram-sha-256
      initdb:
        - encoding: UTF8
        - locale: C.UTF-8
        - data-checksums
      post_bootstrap: psql -c "create role app login password '${PASSWORD}'" -c "create database app owner app"
    postgresql:
      listen: 0.0.0.0:5432
      data_dir: /volume/data
      pgpass: /tmp/pgpass
      use_unix_socket: true
      use_unix_socket_repl: true
      parameters:
        unix_socket_directories: /tmp
      basebackup:
        checkpoint: fast
      authentication:
        superuser: { username: postgres, password: "${PASSWORD}" }
        replication: { username: replicator, password: "${PASSWORD}" }
---
apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  ports:
    - port: 5432
---
# Without a Service of that name, Kubernetes would remove the Endpoints that hold the configuration.
apiVersion: v1
kind: Service
metadata:
  name: db-config
spec:
  clusterIP: None
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: db
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ${NAMESPACE}-api-address
rules:
  - { apiGroups: [""], resources: [endpoints], resourceNames: [kubernetes], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ${NAMESPACE}-api-address
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "${NAMESPACE}-api-address" }
subjects:
  - { kind: ServiceAccount, name: db, namespace: "${NAMESPACE}" }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: db
rules:
  - { apiGroups: [""], resources: [endpoints], verbs: [create, get, list, patch, update, watch] }
  - { apiGroups: [""], resources: [pods], verbs: [get, list, patch, update, watch] }
  - { apiGroups: [""], resources: [services], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: db
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: db }
subjects:
  - { kind: ServiceAccount, name: db }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  replicas: 3
  serviceName: db
  podManagementPolicy: Parallel
  selector:
    matchLabels: &labels { application: patroni, cluster-name: db }
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: db
      enableServiceLinks: false
      securityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999, fsGroupChangePolicy: OnRootMismatch }
      nodeSelector: { "${RESERVED}": "${NAMESPACE}" }
      tolerations:
        - { key: "${RESERVED}", value: "${NAMESPACE}" }
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: *labels } }
      containers:
        - name: postgres
          image: ${IMAGE}
          command: [tini, --, patroni, /etc/db/patroni.yaml]
          env:
            - { name: PATRONI_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: PATRONI_KUBERNETES_POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: PATRONI_RESTAPI_CONNECT_ADDRESS, value: "$(PATRONI_KUBERNETES_POD_IP):8008" }
            - { name: PATRONI_POSTGRESQL_CONNECT_ADDRESS, value: "$(PATRONI_KUBERNETES_POD_IP):5432" }
            - { name: PATRONICTL_CONFIG_FILE, value: /etc/db/patroni.yaml }
            # No install script has compiled the image's Python, and each start would otherwise do it again.
            - { name: PYTHONPYCACHEPREFIX, value: /volume/bytecode }
            - { name: MALLOC_ARENA_MAX, value: "1" }
          readinessProbe:
            httpGet: { path: /readiness, port: 8008 }
            periodSeconds: 10
            timeoutSeconds: 5
          volumeMounts:
            - { name: data, mountPath: /volume }
            - { name: config, mountPath: /etc/db }
      volumes:
        - { name: config, secret: { secretName: db } }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 10Gi } }
