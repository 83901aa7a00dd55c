export const ZALANDO = `apiVersion: acid.zalan.do/v1
kind: postgresql
metadata:
  name: tills
  namespace: retail
  labels: { owner: checkout }
spec:
  teamId: checkout
  numberOfInstances: 2
  volume: { size: 40Gi, storageClass: fast, iops: 4000 }
  postgresql:
    version: "16"
    parameters: { work_mem: 12MB, jit: off, random_page_cost: 1.2, archive_mode: "on" }
  patroni:
    synchronous_mode: true
    synchronous_mode_strict: true
    ttl: 25
    pg_hba:
      - hostssl all +staff all pam
      - hostssl sales cashier 10.1.0.0/16 md5
  users:
    cashier: []
    migrator: [superuser, CREATEDB]
    auditors: [nologin]
    postgres: []
  usersWithSecretRotation: [cashier]
  databases: { sales: migrator }
  preparedDatabases:
    stock: { defaultUsers: true, extensions: { pg_trgm: tools } }
  connectionPooler: { numberOfInstances: 3, mode: session, maxDBConnections: 90, resources: { limits: { cpu: 0.5 } } }
  maintenanceWindows: ["Tue:02:30-04:00", "05:00-06:00"]
  resources: { requests: { cpu: 750m, memory: 2Gi } }
  tolerations: [{ key: database, operator: Exists }]
  podPriorityClassName: urgent
  clone: { cluster: old-tills, s3_secret_access_key: hunter2 }
`;

export const CNPG = `apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: parcels
  namespace: depot
  annotations: { contact: night-shift, cnpg.io/skipWalArchiving: disabled }
spec:
  instances: 3
  imageName: registry.example:5000/postgresql:17.4-bookworm
  imagePullSecrets: [{ name: registry }]
  logLevel: info
  stopDelay: 90
  storage: { size: 30Gi, storageClass: fast }
  walStorage: { size: 512Mi }
  postgresql:
    synchronous: { method: any, number: 1 }
    shared_preload_libraries: [pg_prewarm]
    parameters: { pg_stat_statements.track: all, wal_level: logical }
    pg_hba: ["hostssl all courier 10.2.0.0/16 scram-sha-256"]
  bootstrap:
    initdb: { database: routes, owner: planner, secret: { name: planner-login }, postInitSQL: ["SELECT 'hunter2'"] }
  managed:
    roles:
      - { name: courier, login: true, inRoles: [pg_monitor, postgres], connectionLimit: 8, passwordSecret: { name: courier } }
      - { name: readers, createrole: true, connectionLimit: -1 }
      - { name: intern, ensure: absent }
  affinity: { podAntiAffinityType: required, topologyKey: topology.kubernetes.io/zone, nodeSelector: { disk: nvme } }
  serviceAccountTemplate: { metadata: { annotations: { example.com/role: archivist } } }
  plugins:
    - { name: barman-cloud.cloudnative-pg.io, isWALArchiver: true, parameters: { barmanObjectName: vault } }
---
apiVersion: barmancloud.cnpg.io/v1
kind: ObjectStore
metadata: { name: vault, namespace: depot }
spec:
  retentionPolicy: 3w
  configuration:
    destinationPath: s3://depot-archive/databases/
    endpointURL: https://s3.depot.example:9000
    endpointCA: { name: s3-ca, key: root.pem }
    s3Credentials:
      accessKeyId: { name: s3, key: id }
      secretAccessKey: { name: s3, key: secret }
    data: { compression: gzip, jobs: 4 }
    wal: { compression: zstd }
---
apiVersion: postgresql.cnpg.io/v1
kind: ScheduledBackup
metadata: { name: nightly, namespace: depot }
spec: { cluster: { name: parcels }, schedule: "0 15 3 * * *", method: plugin }
---
apiVersion: postgresql.cnpg.io/v1
kind: Pooler
metadata: { name: front, namespace: depot }
spec:
  cluster: { name: parcels }
  instances: 2
  pgbouncer: { parameters: { default_pool_size: "35", query_timeout: "9" } }
---
apiVersion: postgresql.cnpg.io/v1
kind: Database
metadata: { name: maps, namespace: depot }
spec: { cluster: { name: parcels }, name: maps, owner: planner, extensions: [{ name: cube, version: "1.5" }] }
`;
