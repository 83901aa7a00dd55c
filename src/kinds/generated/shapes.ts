// Generated from the OpenAPI of Kubernetes 1.34 by scripts/generate-kinds.ts. Do not edit.
import * as support from "../support.ts";

export function APIServiceCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function APIServiceSpec(): support.OpenApiSchema {
  return { type: "object", required: ["groupPriorityMinimum","versionPriority"], properties: {
    caBundle: { type: "string", format: "byte" },
    group: { type: "string" },
    groupPriorityMinimum: { type: "integer", format: "int32" },
    insecureSkipTLSVerify: { type: "boolean" },
    service: ApiregistrationServiceReference(),
    version: { type: "string" },
    versionPriority: { type: "integer", format: "int32" },
  } };
}

export function APIServiceStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: APIServiceCondition() },
  } };
}

export function AWSElasticBlockStoreVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["volumeID"], properties: {
    fsType: { type: "string" },
    partition: { type: "integer", format: "int32" },
    readOnly: { type: "boolean" },
    volumeID: { type: "string" },
  } };
}

export function Affinity(): support.OpenApiSchema {
  return { type: "object", properties: {
    nodeAffinity: NodeAffinity(),
    podAffinity: PodAffinity(),
    podAntiAffinity: PodAntiAffinity(),
  } };
}

export function AggregationRule(): support.OpenApiSchema {
  return { type: "object", properties: {
    clusterRoleSelectors: { type: "array", "x-kubernetes-list-type": "atomic", items: LabelSelector() },
  } };
}

export function AllocatedDeviceStatus(): support.OpenApiSchema {
  return { type: "object", required: ["driver","pool","device"], properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: Condition() },
    data: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
    device: { type: "string" },
    driver: { type: "string" },
    networkData: NetworkDeviceData(),
    pool: { type: "string" },
    shareID: { type: "string" },
  } };
}

export function AllocationResult(): support.OpenApiSchema {
  return { type: "object", properties: {
    allocationTimestamp: { type: "string", format: "date-time" },
    devices: DeviceAllocationResult(),
    nodeSelector: NodeSelector(),
  } };
}

export function ApiextensionsServiceReference(): support.OpenApiSchema {
  return { type: "object", required: ["namespace","name"], properties: {
    name: { type: "string" },
    namespace: { type: "string" },
    path: { type: "string" },
    port: { type: "integer", format: "int32" },
  } };
}

export function ApiextensionsWebhookClientConfig(): support.OpenApiSchema {
  return { type: "object", properties: {
    caBundle: { type: "string", format: "byte" },
    service: ApiextensionsServiceReference(),
    url: { type: "string" },
  } };
}

export function ApiregistrationServiceReference(): support.OpenApiSchema {
  return { type: "object", properties: {
    name: { type: "string" },
    namespace: { type: "string" },
    port: { type: "integer", format: "int32" },
  } };
}

export function AppArmorProfile(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    localhostProfile: { type: "string" },
    type: { type: "string", enum: ["Localhost","RuntimeDefault","Unconfined"] },
  } };
}

export function AttachedVolume(): support.OpenApiSchema {
  return { type: "object", required: ["name","devicePath"], properties: {
    devicePath: { type: "string" },
    name: { type: "string" },
  } };
}

export function AuditAnnotation(): support.OpenApiSchema {
  return { type: "object", required: ["key","valueExpression"], properties: {
    key: { type: "string" },
    valueExpression: { type: "string" },
  } };
}

export function AzureDiskVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["diskName","diskURI"], properties: {
    cachingMode: { type: "string", enum: ["None","ReadOnly","ReadWrite"] },
    diskName: { type: "string" },
    diskURI: { type: "string" },
    fsType: { type: "string" },
    kind: { type: "string", enum: ["Dedicated","Managed","Shared"] },
    readOnly: { type: "boolean" },
  } };
}

export function AzureFilePersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["secretName","shareName"], properties: {
    readOnly: { type: "boolean" },
    secretName: { type: "string" },
    secretNamespace: { type: "string" },
    shareName: { type: "string" },
  } };
}

export function AzureFileVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["secretName","shareName"], properties: {
    readOnly: { type: "boolean" },
    secretName: { type: "string" },
    shareName: { type: "string" },
  } };
}

export function CELDeviceSelector(): support.OpenApiSchema {
  return { type: "object", required: ["expression"], properties: {
    expression: { type: "string" },
  } };
}

export function CSIDriverSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    attachRequired: { type: "boolean" },
    fsGroupPolicy: { type: "string" },
    nodeAllocatableUpdatePeriodSeconds: { type: "integer", format: "int64" },
    podInfoOnMount: { type: "boolean" },
    requiresRepublish: { type: "boolean" },
    seLinuxMount: { type: "boolean" },
    storageCapacity: { type: "boolean" },
    tokenRequests: { type: "array", "x-kubernetes-list-type": "atomic", items: TokenRequest() },
    volumeLifecycleModes: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
  } };
}

export function CSINodeDriver(): support.OpenApiSchema {
  return { type: "object", required: ["name","nodeID"], properties: {
    allocatable: VolumeNodeResources(),
    name: { type: "string" },
    nodeID: { type: "string" },
    topologyKeys: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function CSINodeSpec(): support.OpenApiSchema {
  return { type: "object", required: ["drivers"], properties: {
    drivers: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: CSINodeDriver() },
  } };
}

export function CSIPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["driver","volumeHandle"], properties: {
    controllerExpandSecretRef: SecretReference(),
    controllerPublishSecretRef: SecretReference(),
    driver: { type: "string" },
    fsType: { type: "string" },
    nodeExpandSecretRef: SecretReference(),
    nodePublishSecretRef: SecretReference(),
    nodeStageSecretRef: SecretReference(),
    readOnly: { type: "boolean" },
    volumeAttributes: { type: "object", additionalProperties: { type: "string" } },
    volumeHandle: { type: "string" },
  } };
}

export function CSIVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["driver"], properties: {
    driver: { type: "string" },
    fsType: { type: "string" },
    nodePublishSecretRef: LocalObjectReference(),
    readOnly: { type: "boolean" },
    volumeAttributes: { type: "object", additionalProperties: { type: "string" } },
  } };
}

export function Capabilities(): support.OpenApiSchema {
  return { type: "object", properties: {
    add: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    drop: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function CapacityRequestPolicy(): support.OpenApiSchema {
  return { type: "object", properties: {
    default: support.quantityShape(),
    validRange: CapacityRequestPolicyRange(),
    validValues: { type: "array", "x-kubernetes-list-type": "atomic", items: support.quantityShape() },
  } };
}

export function CapacityRequestPolicyRange(): support.OpenApiSchema {
  return { type: "object", required: ["min"], properties: {
    max: support.quantityShape(),
    min: support.quantityShape(),
    step: support.quantityShape(),
  } };
}

export function CapacityRequirements(): support.OpenApiSchema {
  return { type: "object", properties: {
    requests: { type: "object", additionalProperties: support.quantityShape() },
  } };
}

export function CephFSPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["monitors"], properties: {
    monitors: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    path: { type: "string" },
    readOnly: { type: "boolean" },
    secretFile: { type: "string" },
    secretRef: SecretReference(),
    user: { type: "string" },
  } };
}

export function CephFSVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["monitors"], properties: {
    monitors: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    path: { type: "string" },
    readOnly: { type: "boolean" },
    secretFile: { type: "string" },
    secretRef: LocalObjectReference(),
    user: { type: "string" },
  } };
}

export function CertificateSigningRequestCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    lastUpdateTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function CertificateSigningRequestSpec(): support.OpenApiSchema {
  return { type: "object", required: ["request","signerName"], properties: {
    expirationSeconds: { type: "integer", format: "int32" },
    extra: { type: "object", additionalProperties: { type: "array", items: { type: "string" } } },
    groups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    request: { type: "string", format: "byte" },
    signerName: { type: "string" },
    uid: { type: "string" },
    usages: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["any","cert sign","client auth","code signing","content commitment","crl sign","data encipherment","decipher only","digital signature","email protection","encipher only","ipsec end system","ipsec tunnel","ipsec user","key agreement","key encipherment","microsoft sgc","netscape sgc","ocsp signing","s/mime","server auth","signing","timestamping"] } },
    username: { type: "string" },
  } };
}

export function CertificateSigningRequestStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    certificate: { type: "string", format: "byte" },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: CertificateSigningRequestCondition() },
  } };
}

export function CinderPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["volumeID"], properties: {
    fsType: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: SecretReference(),
    volumeID: { type: "string" },
  } };
}

export function CinderVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["volumeID"], properties: {
    fsType: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: LocalObjectReference(),
    volumeID: { type: "string" },
  } };
}

export function ClientIPConfig(): support.OpenApiSchema {
  return { type: "object", properties: {
    timeoutSeconds: { type: "integer", format: "int32" },
  } };
}

export function ClusterTrustBundleProjection(): support.OpenApiSchema {
  return { type: "object", required: ["path"], properties: {
    labelSelector: LabelSelector(),
    name: { type: "string" },
    optional: { type: "boolean" },
    path: { type: "string" },
    signerName: { type: "string" },
  } };
}

export function ComponentCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    error: { type: "string" },
    message: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function Condition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status","lastTransitionTime","reason","message"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    observedGeneration: { type: "integer", format: "int64" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function ConfigMapEnvSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    name: { type: "string" },
    optional: { type: "boolean" },
  } };
}

export function ConfigMapKeySelector(): support.OpenApiSchema {
  return { type: "object", required: ["key"], "x-kubernetes-map-type": "atomic", properties: {
    key: { type: "string" },
    name: { type: "string" },
    optional: { type: "boolean" },
  } };
}

export function ConfigMapNodeConfigSource(): support.OpenApiSchema {
  return { type: "object", required: ["namespace","name","kubeletConfigKey"], properties: {
    kubeletConfigKey: { type: "string" },
    name: { type: "string" },
    namespace: { type: "string" },
    resourceVersion: { type: "string" },
    uid: { type: "string" },
  } };
}

export function ConfigMapProjection(): support.OpenApiSchema {
  return { type: "object", properties: {
    items: { type: "array", "x-kubernetes-list-type": "atomic", items: KeyToPath() },
    name: { type: "string" },
    optional: { type: "boolean" },
  } };
}

export function ConfigMapVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    defaultMode: { type: "integer", format: "int32" },
    items: { type: "array", "x-kubernetes-list-type": "atomic", items: KeyToPath() },
    name: { type: "string" },
    optional: { type: "boolean" },
  } };
}

export function Container(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    args: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    command: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    env: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: EnvVar() },
    envFrom: { type: "array", "x-kubernetes-list-type": "atomic", items: EnvFromSource() },
    image: { type: "string" },
    imagePullPolicy: { type: "string", enum: ["Always","IfNotPresent","Never"] },
    lifecycle: Lifecycle(),
    livenessProbe: Probe(),
    name: { type: "string" },
    ports: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["containerPort","protocol"], items: ContainerPort() },
    readinessProbe: Probe(),
    resizePolicy: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerResizePolicy() },
    resources: ResourceRequirements(),
    restartPolicy: { type: "string" },
    restartPolicyRules: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerRestartRule() },
    securityContext: SecurityContext(),
    startupProbe: Probe(),
    stdin: { type: "boolean" },
    stdinOnce: { type: "boolean" },
    terminationMessagePath: { type: "string" },
    terminationMessagePolicy: { type: "string", enum: ["FallbackToLogsOnError","File"] },
    tty: { type: "boolean" },
    volumeDevices: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["devicePath"], items: VolumeDevice() },
    volumeMounts: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["mountPath"], items: VolumeMount() },
    workingDir: { type: "string" },
  } };
}

export function ContainerExtendedResourceRequest(): support.OpenApiSchema {
  return { type: "object", required: ["containerName","resourceName","requestName"], properties: {
    containerName: { type: "string" },
    requestName: { type: "string" },
    resourceName: { type: "string" },
  } };
}

export function ContainerImage(): support.OpenApiSchema {
  return { type: "object", properties: {
    names: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    sizeBytes: { type: "integer", format: "int64" },
  } };
}

export function ContainerPort(): support.OpenApiSchema {
  return { type: "object", required: ["containerPort"], properties: {
    containerPort: { type: "integer", format: "int32" },
    hostIP: { type: "string" },
    hostPort: { type: "integer", format: "int32" },
    name: { type: "string" },
    protocol: { type: "string", enum: ["SCTP","TCP","UDP"], default: "TCP" },
  } };
}

export function ContainerResizePolicy(): support.OpenApiSchema {
  return { type: "object", required: ["resourceName","restartPolicy"], properties: {
    resourceName: { type: "string" },
    restartPolicy: { type: "string" },
  } };
}

export function ContainerResourceMetricSource(): support.OpenApiSchema {
  return { type: "object", required: ["name","target","container"], properties: {
    container: { type: "string" },
    name: { type: "string" },
    target: MetricTarget(),
  } };
}

export function ContainerResourceMetricStatus(): support.OpenApiSchema {
  return { type: "object", required: ["name","current","container"], properties: {
    container: { type: "string" },
    current: MetricValueStatus(),
    name: { type: "string" },
  } };
}

export function ContainerRestartRule(): support.OpenApiSchema {
  return { type: "object", required: ["action"], properties: {
    action: { type: "string" },
    exitCodes: ContainerRestartRuleOnExitCodes(),
  } };
}

export function ContainerRestartRuleOnExitCodes(): support.OpenApiSchema {
  return { type: "object", required: ["operator"], properties: {
    operator: { type: "string" },
    values: { type: "array", "x-kubernetes-list-type": "set", items: { type: "integer", format: "int32" } },
  } };
}

export function ContainerState(): support.OpenApiSchema {
  return { type: "object", properties: {
    running: ContainerStateRunning(),
    terminated: ContainerStateTerminated(),
    waiting: ContainerStateWaiting(),
  } };
}

export function ContainerStateRunning(): support.OpenApiSchema {
  return { type: "object", properties: {
    startedAt: { type: "string", format: "date-time" },
  } };
}

export function ContainerStateTerminated(): support.OpenApiSchema {
  return { type: "object", required: ["exitCode"], properties: {
    containerID: { type: "string" },
    exitCode: { type: "integer", format: "int32" },
    finishedAt: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    signal: { type: "integer", format: "int32" },
    startedAt: { type: "string", format: "date-time" },
  } };
}

export function ContainerStateWaiting(): support.OpenApiSchema {
  return { type: "object", properties: {
    message: { type: "string" },
    reason: { type: "string" },
  } };
}

export function ContainerStatus(): support.OpenApiSchema {
  return { type: "object", required: ["name","ready","restartCount","image","imageID"], properties: {
    allocatedResources: { type: "object", additionalProperties: support.quantityShape() },
    allocatedResourcesStatus: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: ResourceStatus() },
    containerID: { type: "string" },
    image: { type: "string" },
    imageID: { type: "string" },
    lastState: ContainerState(),
    name: { type: "string" },
    ready: { type: "boolean" },
    resources: ResourceRequirements(),
    restartCount: { type: "integer", format: "int32" },
    started: { type: "boolean" },
    state: ContainerState(),
    stopSignal: { type: "string", enum: ["SIGABRT","SIGALRM","SIGBUS","SIGCHLD","SIGCLD","SIGCONT","SIGFPE","SIGHUP","SIGILL","SIGINT","SIGIO","SIGIOT","SIGKILL","SIGPIPE","SIGPOLL","SIGPROF","SIGPWR","SIGQUIT","SIGRTMAX","SIGRTMAX-1","SIGRTMAX-10","SIGRTMAX-11","SIGRTMAX-12","SIGRTMAX-13","SIGRTMAX-14","SIGRTMAX-2","SIGRTMAX-3","SIGRTMAX-4","SIGRTMAX-5","SIGRTMAX-6","SIGRTMAX-7","SIGRTMAX-8","SIGRTMAX-9","SIGRTMIN","SIGRTMIN+1","SIGRTMIN+10","SIGRTMIN+11","SIGRTMIN+12","SIGRTMIN+13","SIGRTMIN+14","SIGRTMIN+15","SIGRTMIN+2","SIGRTMIN+3","SIGRTMIN+4","SIGRTMIN+5","SIGRTMIN+6","SIGRTMIN+7","SIGRTMIN+8","SIGRTMIN+9","SIGSEGV","SIGSTKFLT","SIGSTOP","SIGSYS","SIGTERM","SIGTRAP","SIGTSTP","SIGTTIN","SIGTTOU","SIGURG","SIGUSR1","SIGUSR2","SIGVTALRM","SIGWINCH","SIGXCPU","SIGXFSZ"] },
    user: ContainerUser(),
    volumeMounts: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["mountPath"], items: VolumeMountStatus() },
  } };
}

export function ContainerUser(): support.OpenApiSchema {
  return { type: "object", properties: {
    linux: LinuxContainerUser(),
  } };
}

export function CoreEndpointPort(): support.OpenApiSchema {
  return { type: "object", required: ["port"], "x-kubernetes-map-type": "atomic", properties: {
    appProtocol: { type: "string" },
    name: { type: "string" },
    port: { type: "integer", format: "int32" },
    protocol: { type: "string", enum: ["SCTP","TCP","UDP"] },
  } };
}

export function CoreEventSeries(): support.OpenApiSchema {
  return { type: "object", properties: {
    count: { type: "integer", format: "int32" },
    lastObservedTime: { type: "string", format: "date-time" },
  } };
}

export function CoreResourceClaim(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
    request: { type: "string" },
  } };
}

export function Counter(): support.OpenApiSchema {
  return { type: "object", required: ["value"], properties: {
    value: support.quantityShape(),
  } };
}

export function CounterSet(): support.OpenApiSchema {
  return { type: "object", required: ["name","counters"], properties: {
    counters: { type: "object", additionalProperties: Counter() },
    name: { type: "string" },
  } };
}

export function CronJobSpec(): support.OpenApiSchema {
  return { type: "object", required: ["schedule","jobTemplate"], properties: {
    concurrencyPolicy: { type: "string", enum: ["Allow","Forbid","Replace"] },
    failedJobsHistoryLimit: { type: "integer", format: "int32" },
    jobTemplate: JobTemplateSpec(),
    schedule: { type: "string" },
    startingDeadlineSeconds: { type: "integer", format: "int64" },
    successfulJobsHistoryLimit: { type: "integer", format: "int32" },
    suspend: { type: "boolean" },
    timeZone: { type: "string" },
  } };
}

export function CronJobStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    active: { type: "array", "x-kubernetes-list-type": "atomic", items: ObjectReference() },
    lastScheduleTime: { type: "string", format: "date-time" },
    lastSuccessfulTime: { type: "string", format: "date-time" },
  } };
}

export function CrossVersionObjectReference(): support.OpenApiSchema {
  return { type: "object", required: ["kind","name"], properties: {
    apiVersion: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
  } };
}

export function CrossVersionObjectReferenceV1(): support.OpenApiSchema {
  return { type: "object", required: ["kind","name"], "x-kubernetes-map-type": "atomic", properties: {
    apiVersion: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
  } };
}

export function CustomResourceColumnDefinition(): support.OpenApiSchema {
  return { type: "object", required: ["name","type","jsonPath"], properties: {
    description: { type: "string" },
    format: { type: "string" },
    jsonPath: { type: "string" },
    name: { type: "string" },
    priority: { type: "integer", format: "int32" },
    type: { type: "string" },
  } };
}

export function CustomResourceConversion(): support.OpenApiSchema {
  return { type: "object", required: ["strategy"], properties: {
    strategy: { type: "string" },
    webhook: WebhookConversion(),
  } };
}

export function CustomResourceDefinitionCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function CustomResourceDefinitionNames(): support.OpenApiSchema {
  return { type: "object", required: ["plural","kind"], properties: {
    categories: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    kind: { type: "string" },
    listKind: { type: "string" },
    plural: { type: "string" },
    shortNames: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    singular: { type: "string" },
  } };
}

export function CustomResourceDefinitionStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    acceptedNames: CustomResourceDefinitionNames(),
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: CustomResourceDefinitionCondition() },
    storedVersions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function CustomResourceSubresourceScale(): support.OpenApiSchema {
  return { type: "object", required: ["specReplicasPath","statusReplicasPath"], properties: {
    labelSelectorPath: { type: "string" },
    specReplicasPath: { type: "string" },
    statusReplicasPath: { type: "string" },
  } };
}

export function CustomResourceSubresources(): support.OpenApiSchema {
  return { type: "object", properties: {
    scale: CustomResourceSubresourceScale(),
    status: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  } };
}

export function DaemonEndpoint(): support.OpenApiSchema {
  return { type: "object", required: ["Port"], properties: {
    Port: { type: "integer", format: "int32" },
  } };
}

export function DaemonSetCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function DaemonSetSpec(): support.OpenApiSchema {
  return { type: "object", required: ["selector","template"], properties: {
    minReadySeconds: { type: "integer", format: "int32" },
    revisionHistoryLimit: { type: "integer", format: "int32" },
    selector: LabelSelector(),
    template: PodTemplateSpec(),
    updateStrategy: DaemonSetUpdateStrategy(),
  } };
}

export function DaemonSetStatus(): support.OpenApiSchema {
  return { type: "object", required: ["currentNumberScheduled","numberMisscheduled","desiredNumberScheduled","numberReady"], properties: {
    collisionCount: { type: "integer", format: "int32" },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: DaemonSetCondition() },
    currentNumberScheduled: { type: "integer", format: "int32" },
    desiredNumberScheduled: { type: "integer", format: "int32" },
    numberAvailable: { type: "integer", format: "int32" },
    numberMisscheduled: { type: "integer", format: "int32" },
    numberReady: { type: "integer", format: "int32" },
    numberUnavailable: { type: "integer", format: "int32" },
    observedGeneration: { type: "integer", format: "int64" },
    updatedNumberScheduled: { type: "integer", format: "int32" },
  } };
}

export function DaemonSetUpdateStrategy(): support.OpenApiSchema {
  return { type: "object", properties: {
    rollingUpdate: RollingUpdateDaemonSet(),
    type: { type: "string", enum: ["OnDelete","RollingUpdate"] },
  } };
}

export function DeploymentCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    lastUpdateTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function DeploymentSpec(): support.OpenApiSchema {
  return { type: "object", required: ["selector","template"], properties: {
    minReadySeconds: { type: "integer", format: "int32" },
    paused: { type: "boolean" },
    progressDeadlineSeconds: { type: "integer", format: "int32" },
    replicas: { type: "integer", format: "int32" },
    revisionHistoryLimit: { type: "integer", format: "int32" },
    selector: LabelSelector(),
    strategy: DeploymentStrategy(),
    template: PodTemplateSpec(),
  } };
}

export function DeploymentStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    availableReplicas: { type: "integer", format: "int32" },
    collisionCount: { type: "integer", format: "int32" },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: DeploymentCondition() },
    observedGeneration: { type: "integer", format: "int64" },
    readyReplicas: { type: "integer", format: "int32" },
    replicas: { type: "integer", format: "int32" },
    terminatingReplicas: { type: "integer", format: "int32" },
    unavailableReplicas: { type: "integer", format: "int32" },
    updatedReplicas: { type: "integer", format: "int32" },
  } };
}

export function DeploymentStrategy(): support.OpenApiSchema {
  return { type: "object", properties: {
    rollingUpdate: RollingUpdateDeployment(),
    type: { type: "string", enum: ["Recreate","RollingUpdate"] },
  } };
}

export function Device(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    allNodes: { type: "boolean" },
    allowMultipleAllocations: { type: "boolean" },
    attributes: { type: "object", additionalProperties: DeviceAttribute() },
    bindingConditions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    bindingFailureConditions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    bindsToNode: { type: "boolean" },
    capacity: { type: "object", additionalProperties: DeviceCapacity() },
    consumesCounters: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceCounterConsumption() },
    name: { type: "string" },
    nodeName: { type: "string" },
    nodeSelector: NodeSelector(),
    taints: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceTaint() },
  } };
}

export function DeviceAllocationConfiguration(): support.OpenApiSchema {
  return { type: "object", required: ["source"], properties: {
    opaque: OpaqueDeviceConfiguration(),
    requests: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    source: { type: "string" },
  } };
}

export function DeviceAllocationResult(): support.OpenApiSchema {
  return { type: "object", properties: {
    config: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceAllocationConfiguration() },
    results: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceRequestAllocationResult() },
  } };
}

export function DeviceAttribute(): support.OpenApiSchema {
  return { type: "object", properties: {
    bool: { type: "boolean" },
    int: { type: "integer", format: "int64" },
    string: { type: "string" },
    version: { type: "string" },
  } };
}

export function DeviceCapacity(): support.OpenApiSchema {
  return { type: "object", required: ["value"], properties: {
    requestPolicy: CapacityRequestPolicy(),
    value: support.quantityShape(),
  } };
}

export function DeviceClaim(): support.OpenApiSchema {
  return { type: "object", properties: {
    config: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceClaimConfiguration() },
    constraints: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceConstraint() },
    requests: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceRequest() },
  } };
}

export function DeviceClaimConfiguration(): support.OpenApiSchema {
  return { type: "object", properties: {
    opaque: OpaqueDeviceConfiguration(),
    requests: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function DeviceClassConfiguration(): support.OpenApiSchema {
  return { type: "object", properties: {
    opaque: OpaqueDeviceConfiguration(),
  } };
}

export function DeviceClassSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    config: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceClassConfiguration() },
    extendedResourceName: { type: "string" },
    selectors: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceSelector() },
  } };
}

export function DeviceConstraint(): support.OpenApiSchema {
  return { type: "object", properties: {
    distinctAttribute: { type: "string" },
    matchAttribute: { type: "string" },
    requests: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function DeviceCounterConsumption(): support.OpenApiSchema {
  return { type: "object", required: ["counterSet","counters"], properties: {
    counterSet: { type: "string" },
    counters: { type: "object", additionalProperties: Counter() },
  } };
}

export function DeviceRequest(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    exactly: ExactDeviceRequest(),
    firstAvailable: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceSubRequest() },
    name: { type: "string" },
  } };
}

export function DeviceRequestAllocationResult(): support.OpenApiSchema {
  return { type: "object", required: ["request","driver","pool","device"], properties: {
    adminAccess: { type: "boolean" },
    bindingConditions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    bindingFailureConditions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    consumedCapacity: { type: "object", additionalProperties: support.quantityShape() },
    device: { type: "string" },
    driver: { type: "string" },
    pool: { type: "string" },
    request: { type: "string" },
    shareID: { type: "string" },
    tolerations: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceToleration() },
  } };
}

export function DeviceSelector(): support.OpenApiSchema {
  return { type: "object", properties: {
    cel: CELDeviceSelector(),
  } };
}

export function DeviceSubRequest(): support.OpenApiSchema {
  return { type: "object", required: ["name","deviceClassName"], properties: {
    allocationMode: { type: "string" },
    capacity: CapacityRequirements(),
    count: { type: "integer", format: "int64" },
    deviceClassName: { type: "string" },
    name: { type: "string" },
    selectors: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceSelector() },
    tolerations: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceToleration() },
  } };
}

export function DeviceTaint(): support.OpenApiSchema {
  return { type: "object", required: ["key","effect"], properties: {
    effect: { type: "string", enum: ["NoExecute","NoSchedule"] },
    key: { type: "string" },
    timeAdded: { type: "string", format: "date-time" },
    value: { type: "string" },
  } };
}

export function DeviceToleration(): support.OpenApiSchema {
  return { type: "object", properties: {
    effect: { type: "string", enum: ["NoExecute","NoSchedule"] },
    key: { type: "string" },
    operator: { type: "string", enum: ["Equal","Exists"] },
    tolerationSeconds: { type: "integer", format: "int64" },
    value: { type: "string" },
  } };
}

export function DownwardAPIProjection(): support.OpenApiSchema {
  return { type: "object", properties: {
    items: { type: "array", "x-kubernetes-list-type": "atomic", items: DownwardAPIVolumeFile() },
  } };
}

export function DownwardAPIVolumeFile(): support.OpenApiSchema {
  return { type: "object", required: ["path"], properties: {
    fieldRef: ObjectFieldSelector(),
    mode: { type: "integer", format: "int32" },
    path: { type: "string" },
    resourceFieldRef: ResourceFieldSelector(),
  } };
}

export function DownwardAPIVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    defaultMode: { type: "integer", format: "int32" },
    items: { type: "array", "x-kubernetes-list-type": "atomic", items: DownwardAPIVolumeFile() },
  } };
}

export function EmptyDirVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    medium: { type: "string" },
    sizeLimit: support.quantityShape(),
  } };
}

export function Endpoint(): support.OpenApiSchema {
  return { type: "object", required: ["addresses"], properties: {
    addresses: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    conditions: EndpointConditions(),
    deprecatedTopology: { type: "object", additionalProperties: { type: "string" } },
    hints: EndpointHints(),
    hostname: { type: "string" },
    nodeName: { type: "string" },
    targetRef: ObjectReference(),
    zone: { type: "string" },
  } };
}

export function EndpointAddress(): support.OpenApiSchema {
  return { type: "object", required: ["ip"], "x-kubernetes-map-type": "atomic", properties: {
    hostname: { type: "string" },
    ip: { type: "string" },
    nodeName: { type: "string" },
    targetRef: ObjectReference(),
  } };
}

export function EndpointConditions(): support.OpenApiSchema {
  return { type: "object", properties: {
    ready: { type: "boolean" },
    serving: { type: "boolean" },
    terminating: { type: "boolean" },
  } };
}

export function EndpointHints(): support.OpenApiSchema {
  return { type: "object", properties: {
    forNodes: { type: "array", "x-kubernetes-list-type": "atomic", items: ForNode() },
    forZones: { type: "array", "x-kubernetes-list-type": "atomic", items: ForZone() },
  } };
}

export function EndpointPort(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    appProtocol: { type: "string" },
    name: { type: "string" },
    port: { type: "integer", format: "int32" },
    protocol: { type: "string", enum: ["SCTP","TCP","UDP"] },
  } };
}

export function EndpointSubset(): support.OpenApiSchema {
  return { type: "object", properties: {
    addresses: { type: "array", "x-kubernetes-list-type": "atomic", items: EndpointAddress() },
    notReadyAddresses: { type: "array", "x-kubernetes-list-type": "atomic", items: EndpointAddress() },
    ports: { type: "array", "x-kubernetes-list-type": "atomic", items: CoreEndpointPort() },
  } };
}

export function EnvFromSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    configMapRef: ConfigMapEnvSource(),
    prefix: { type: "string" },
    secretRef: SecretEnvSource(),
  } };
}

export function EnvVar(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
    value: { type: "string" },
    valueFrom: EnvVarSource(),
  } };
}

export function EnvVarSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    configMapKeyRef: ConfigMapKeySelector(),
    fieldRef: ObjectFieldSelector(),
    fileKeyRef: FileKeySelector(),
    resourceFieldRef: ResourceFieldSelector(),
    secretKeyRef: SecretKeySelector(),
  } };
}

export function EphemeralContainer(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    args: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    command: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    env: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: EnvVar() },
    envFrom: { type: "array", "x-kubernetes-list-type": "atomic", items: EnvFromSource() },
    image: { type: "string" },
    imagePullPolicy: { type: "string", enum: ["Always","IfNotPresent","Never"] },
    lifecycle: Lifecycle(),
    livenessProbe: Probe(),
    name: { type: "string" },
    ports: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["containerPort","protocol"], items: ContainerPort() },
    readinessProbe: Probe(),
    resizePolicy: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerResizePolicy() },
    resources: ResourceRequirements(),
    restartPolicy: { type: "string" },
    restartPolicyRules: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerRestartRule() },
    securityContext: SecurityContext(),
    startupProbe: Probe(),
    stdin: { type: "boolean" },
    stdinOnce: { type: "boolean" },
    targetContainerName: { type: "string" },
    terminationMessagePath: { type: "string" },
    terminationMessagePolicy: { type: "string", enum: ["FallbackToLogsOnError","File"] },
    tty: { type: "boolean" },
    volumeDevices: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["devicePath"], items: VolumeDevice() },
    volumeMounts: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["mountPath"], items: VolumeMount() },
    workingDir: { type: "string" },
  } };
}

export function EphemeralVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    volumeClaimTemplate: PersistentVolumeClaimTemplate(),
  } };
}

export function EventSeries(): support.OpenApiSchema {
  return { type: "object", required: ["count","lastObservedTime"], properties: {
    count: { type: "integer", format: "int32" },
    lastObservedTime: { type: "string", format: "date-time" },
  } };
}

export function EventSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    component: { type: "string" },
    host: { type: "string" },
  } };
}

export function ExactDeviceRequest(): support.OpenApiSchema {
  return { type: "object", required: ["deviceClassName"], properties: {
    adminAccess: { type: "boolean" },
    allocationMode: { type: "string" },
    capacity: CapacityRequirements(),
    count: { type: "integer", format: "int64" },
    deviceClassName: { type: "string" },
    selectors: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceSelector() },
    tolerations: { type: "array", "x-kubernetes-list-type": "atomic", items: DeviceToleration() },
  } };
}

export function ExecAction(): support.OpenApiSchema {
  return { type: "object", properties: {
    command: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function ExemptPriorityLevelConfiguration(): support.OpenApiSchema {
  return { type: "object", properties: {
    lendablePercent: { type: "integer", format: "int32" },
    nominalConcurrencyShares: { type: "integer", format: "int32" },
  } };
}

export function ExpressionWarning(): support.OpenApiSchema {
  return { type: "object", required: ["fieldRef","warning"], properties: {
    fieldRef: { type: "string" },
    warning: { type: "string" },
  } };
}

export function ExternalDocumentation(): support.OpenApiSchema {
  return { type: "object", properties: {
    description: { type: "string" },
    url: { type: "string" },
  } };
}

export function ExternalMetricSource(): support.OpenApiSchema {
  return { type: "object", required: ["metric","target"], properties: {
    metric: MetricIdentifier(),
    target: MetricTarget(),
  } };
}

export function ExternalMetricStatus(): support.OpenApiSchema {
  return { type: "object", required: ["metric","current"], properties: {
    current: MetricValueStatus(),
    metric: MetricIdentifier(),
  } };
}

export function FCVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    fsType: { type: "string" },
    lun: { type: "integer", format: "int32" },
    readOnly: { type: "boolean" },
    targetWWNs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    wwids: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function FieldSelectorAttributes(): support.OpenApiSchema {
  return { type: "object", properties: {
    rawSelector: { type: "string" },
    requirements: { type: "array", "x-kubernetes-list-type": "atomic", items: FieldSelectorRequirement() },
  } };
}

export function FieldSelectorRequirement(): support.OpenApiSchema {
  return { type: "object", required: ["key","operator"], properties: {
    key: { type: "string" },
    operator: { type: "string" },
    values: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function FileKeySelector(): support.OpenApiSchema {
  return { type: "object", required: ["volumeName","path","key"], "x-kubernetes-map-type": "atomic", properties: {
    key: { type: "string" },
    optional: { type: "boolean" },
    path: { type: "string" },
    volumeName: { type: "string" },
  } };
}

export function FlexPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["driver"], properties: {
    driver: { type: "string" },
    fsType: { type: "string" },
    options: { type: "object", additionalProperties: { type: "string" } },
    readOnly: { type: "boolean" },
    secretRef: SecretReference(),
  } };
}

export function FlexVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["driver"], properties: {
    driver: { type: "string" },
    fsType: { type: "string" },
    options: { type: "object", additionalProperties: { type: "string" } },
    readOnly: { type: "boolean" },
    secretRef: LocalObjectReference(),
  } };
}

export function FlockerVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    datasetName: { type: "string" },
    datasetUUID: { type: "string" },
  } };
}

export function FlowDistinguisherMethod(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    type: { type: "string" },
  } };
}

export function FlowSchemaCondition(): support.OpenApiSchema {
  return { type: "object", properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function FlowSchemaSpec(): support.OpenApiSchema {
  return { type: "object", required: ["priorityLevelConfiguration"], properties: {
    distinguisherMethod: FlowDistinguisherMethod(),
    matchingPrecedence: { type: "integer", format: "int32" },
    priorityLevelConfiguration: PriorityLevelConfigurationReference(),
    rules: { type: "array", "x-kubernetes-list-type": "atomic", items: PolicyRulesWithSubjects() },
  } };
}

export function FlowSchemaStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "atomic", items: FlowSchemaCondition() },
  } };
}

export function FlowcontrolSubject(): support.OpenApiSchema {
  return { type: "object", required: ["kind"], properties: {
    group: GroupSubject(),
    kind: { type: "string" },
    serviceAccount: ServiceAccountSubject(),
    user: UserSubject(),
  } };
}

export function ForNode(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
  } };
}

export function ForZone(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
  } };
}

export function GCEPersistentDiskVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["pdName"], properties: {
    fsType: { type: "string" },
    partition: { type: "integer", format: "int32" },
    pdName: { type: "string" },
    readOnly: { type: "boolean" },
  } };
}

export function GRPCAction(): support.OpenApiSchema {
  return { type: "object", required: ["port"], properties: {
    port: { type: "integer", format: "int32" },
    service: { type: "string" },
  } };
}

export function GitRepoVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["repository"], properties: {
    directory: { type: "string" },
    repository: { type: "string" },
    revision: { type: "string" },
  } };
}

export function GlusterfsPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["endpoints","path"], properties: {
    endpoints: { type: "string" },
    endpointsNamespace: { type: "string" },
    path: { type: "string" },
    readOnly: { type: "boolean" },
  } };
}

export function GlusterfsVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["endpoints","path"], properties: {
    endpoints: { type: "string" },
    path: { type: "string" },
    readOnly: { type: "boolean" },
  } };
}

export function GroupSubject(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
  } };
}

export function HPAScalingPolicy(): support.OpenApiSchema {
  return { type: "object", required: ["type","value","periodSeconds"], properties: {
    periodSeconds: { type: "integer", format: "int32" },
    type: { type: "string" },
    value: { type: "integer", format: "int32" },
  } };
}

export function HPAScalingRules(): support.OpenApiSchema {
  return { type: "object", properties: {
    policies: { type: "array", "x-kubernetes-list-type": "atomic", items: HPAScalingPolicy() },
    selectPolicy: { type: "string" },
    stabilizationWindowSeconds: { type: "integer", format: "int32" },
    tolerance: support.quantityShape(),
  } };
}

export function HTTPGetAction(): support.OpenApiSchema {
  return { type: "object", required: ["port"], properties: {
    host: { type: "string" },
    httpHeaders: { type: "array", "x-kubernetes-list-type": "atomic", items: HTTPHeader() },
    path: { type: "string" },
    port: support.intOrStringShape(),
    scheme: { type: "string", enum: ["HTTP","HTTPS"] },
  } };
}

export function HTTPHeader(): support.OpenApiSchema {
  return { type: "object", required: ["name","value"], properties: {
    name: { type: "string" },
    value: { type: "string" },
  } };
}

export function HTTPIngressPath(): support.OpenApiSchema {
  return { type: "object", required: ["pathType","backend"], properties: {
    backend: IngressBackend(),
    path: { type: "string" },
    pathType: { type: "string", enum: ["Exact","ImplementationSpecific","Prefix"] },
  } };
}

export function HTTPIngressRuleValue(): support.OpenApiSchema {
  return { type: "object", required: ["paths"], properties: {
    paths: { type: "array", "x-kubernetes-list-type": "atomic", items: HTTPIngressPath() },
  } };
}

export function HorizontalPodAutoscalerBehavior(): support.OpenApiSchema {
  return { type: "object", properties: {
    scaleDown: HPAScalingRules(),
    scaleUp: HPAScalingRules(),
  } };
}

export function HorizontalPodAutoscalerCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function HorizontalPodAutoscalerSpec(): support.OpenApiSchema {
  return { type: "object", required: ["scaleTargetRef","maxReplicas"], properties: {
    behavior: HorizontalPodAutoscalerBehavior(),
    maxReplicas: { type: "integer", format: "int32" },
    metrics: { type: "array", "x-kubernetes-list-type": "atomic", items: MetricSpec() },
    minReplicas: { type: "integer", format: "int32" },
    scaleTargetRef: CrossVersionObjectReference(),
  } };
}

export function HorizontalPodAutoscalerSpecV1(): support.OpenApiSchema {
  return { type: "object", required: ["scaleTargetRef","maxReplicas"], properties: {
    maxReplicas: { type: "integer", format: "int32" },
    minReplicas: { type: "integer", format: "int32" },
    scaleTargetRef: CrossVersionObjectReferenceV1(),
    targetCPUUtilizationPercentage: { type: "integer", format: "int32" },
  } };
}

export function HorizontalPodAutoscalerStatus(): support.OpenApiSchema {
  return { type: "object", required: ["desiredReplicas"], properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: HorizontalPodAutoscalerCondition() },
    currentMetrics: { type: "array", "x-kubernetes-list-type": "atomic", items: MetricStatus() },
    currentReplicas: { type: "integer", format: "int32" },
    desiredReplicas: { type: "integer", format: "int32" },
    lastScaleTime: { type: "string", format: "date-time" },
    observedGeneration: { type: "integer", format: "int64" },
  } };
}

export function HorizontalPodAutoscalerStatusV1(): support.OpenApiSchema {
  return { type: "object", required: ["currentReplicas","desiredReplicas"], properties: {
    currentCPUUtilizationPercentage: { type: "integer", format: "int32" },
    currentReplicas: { type: "integer", format: "int32" },
    desiredReplicas: { type: "integer", format: "int32" },
    lastScaleTime: { type: "string", format: "date-time" },
    observedGeneration: { type: "integer", format: "int64" },
  } };
}

export function HostAlias(): support.OpenApiSchema {
  return { type: "object", required: ["ip"], properties: {
    hostnames: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    ip: { type: "string" },
  } };
}

export function HostIP(): support.OpenApiSchema {
  return { type: "object", required: ["ip"], properties: {
    ip: { type: "string" },
  } };
}

export function HostPathVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["path"], properties: {
    path: { type: "string" },
    type: { type: "string", enum: ["","BlockDevice","CharDevice","Directory","DirectoryOrCreate","File","FileOrCreate","Socket"] },
  } };
}

export function IPAddressSpec(): support.OpenApiSchema {
  return { type: "object", required: ["parentRef"], properties: {
    parentRef: ParentReference(),
  } };
}

export function IPBlock(): support.OpenApiSchema {
  return { type: "object", required: ["cidr"], properties: {
    cidr: { type: "string" },
    except: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function ISCSIPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["targetPortal","iqn","lun"], properties: {
    chapAuthDiscovery: { type: "boolean" },
    chapAuthSession: { type: "boolean" },
    fsType: { type: "string" },
    initiatorName: { type: "string" },
    iqn: { type: "string" },
    iscsiInterface: { type: "string" },
    lun: { type: "integer", format: "int32" },
    portals: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    readOnly: { type: "boolean" },
    secretRef: SecretReference(),
    targetPortal: { type: "string" },
  } };
}

export function ISCSIVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["targetPortal","iqn","lun"], properties: {
    chapAuthDiscovery: { type: "boolean" },
    chapAuthSession: { type: "boolean" },
    fsType: { type: "string" },
    initiatorName: { type: "string" },
    iqn: { type: "string" },
    iscsiInterface: { type: "string" },
    lun: { type: "integer", format: "int32" },
    portals: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    readOnly: { type: "boolean" },
    secretRef: LocalObjectReference(),
    targetPortal: { type: "string" },
  } };
}

export function ImageVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    pullPolicy: { type: "string", enum: ["Always","IfNotPresent","Never"] },
    reference: { type: "string" },
  } };
}

export function IngressBackend(): support.OpenApiSchema {
  return { type: "object", properties: {
    resource: TypedLocalObjectReference(),
    service: IngressServiceBackend(),
  } };
}

export function IngressClassParametersReference(): support.OpenApiSchema {
  return { type: "object", required: ["kind","name"], properties: {
    apiGroup: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
    namespace: { type: "string" },
    scope: { type: "string" },
  } };
}

export function IngressClassSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    controller: { type: "string" },
    parameters: IngressClassParametersReference(),
  } };
}

export function IngressLoadBalancerIngress(): support.OpenApiSchema {
  return { type: "object", properties: {
    hostname: { type: "string" },
    ip: { type: "string" },
    ports: { type: "array", "x-kubernetes-list-type": "atomic", items: IngressPortStatus() },
  } };
}

export function IngressLoadBalancerStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    ingress: { type: "array", "x-kubernetes-list-type": "atomic", items: IngressLoadBalancerIngress() },
  } };
}

export function IngressPortStatus(): support.OpenApiSchema {
  return { type: "object", required: ["port","protocol"], properties: {
    error: { type: "string" },
    port: { type: "integer", format: "int32" },
    protocol: { type: "string", enum: ["SCTP","TCP","UDP"] },
  } };
}

export function IngressRule(): support.OpenApiSchema {
  return { type: "object", properties: {
    host: { type: "string" },
    http: HTTPIngressRuleValue(),
  } };
}

export function IngressServiceBackend(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
    port: ServiceBackendPort(),
  } };
}

export function IngressSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    defaultBackend: IngressBackend(),
    ingressClassName: { type: "string" },
    rules: { type: "array", "x-kubernetes-list-type": "atomic", items: IngressRule() },
    tls: { type: "array", "x-kubernetes-list-type": "atomic", items: IngressTLS() },
  } };
}

export function IngressStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    loadBalancer: IngressLoadBalancerStatus(),
  } };
}

export function IngressTLS(): support.OpenApiSchema {
  return { type: "object", properties: {
    hosts: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    secretName: { type: "string" },
  } };
}

export function JobCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastProbeTime: { type: "string", format: "date-time" },
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function JobSpec(): support.OpenApiSchema {
  return { type: "object", required: ["template"], properties: {
    activeDeadlineSeconds: { type: "integer", format: "int64" },
    backoffLimit: { type: "integer", format: "int32" },
    backoffLimitPerIndex: { type: "integer", format: "int32" },
    completionMode: { type: "string", enum: ["Indexed","NonIndexed"] },
    completions: { type: "integer", format: "int32" },
    managedBy: { type: "string" },
    manualSelector: { type: "boolean" },
    maxFailedIndexes: { type: "integer", format: "int32" },
    parallelism: { type: "integer", format: "int32" },
    podFailurePolicy: PodFailurePolicy(),
    podReplacementPolicy: { type: "string", enum: ["Failed","TerminatingOrFailed"] },
    selector: LabelSelector(),
    successPolicy: SuccessPolicy(),
    suspend: { type: "boolean" },
    template: PodTemplateSpec(),
    ttlSecondsAfterFinished: { type: "integer", format: "int32" },
  } };
}

export function JobStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    active: { type: "integer", format: "int32" },
    completedIndexes: { type: "string" },
    completionTime: { type: "string", format: "date-time" },
    conditions: { type: "array", "x-kubernetes-list-type": "atomic", items: JobCondition() },
    failed: { type: "integer", format: "int32" },
    failedIndexes: { type: "string" },
    ready: { type: "integer", format: "int32" },
    startTime: { type: "string", format: "date-time" },
    succeeded: { type: "integer", format: "int32" },
    terminating: { type: "integer", format: "int32" },
    uncountedTerminatedPods: UncountedTerminatedPods(),
  } };
}

export function JobTemplateSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    metadata: ObjectMeta(),
    spec: JobSpec(),
  } };
}

export function KeyToPath(): support.OpenApiSchema {
  return { type: "object", required: ["key","path"], properties: {
    key: { type: "string" },
    mode: { type: "integer", format: "int32" },
    path: { type: "string" },
  } };
}

export function LabelSelector(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    matchExpressions: { type: "array", "x-kubernetes-list-type": "atomic", items: LabelSelectorRequirement() },
    matchLabels: { type: "object", additionalProperties: { type: "string" } },
  } };
}

export function LabelSelectorAttributes(): support.OpenApiSchema {
  return { type: "object", properties: {
    rawSelector: { type: "string" },
    requirements: { type: "array", "x-kubernetes-list-type": "atomic", items: LabelSelectorRequirement() },
  } };
}

export function LabelSelectorRequirement(): support.OpenApiSchema {
  return { type: "object", required: ["key","operator"], properties: {
    key: { type: "string" },
    operator: { type: "string" },
    values: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function LeaseSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    acquireTime: { type: "string", format: "date-time" },
    holderIdentity: { type: "string" },
    leaseDurationSeconds: { type: "integer", format: "int32" },
    leaseTransitions: { type: "integer", format: "int32" },
    preferredHolder: { type: "string" },
    renewTime: { type: "string", format: "date-time" },
    strategy: { type: "string" },
  } };
}

export function Lifecycle(): support.OpenApiSchema {
  return { type: "object", properties: {
    postStart: LifecycleHandler(),
    preStop: LifecycleHandler(),
    stopSignal: { type: "string", enum: ["SIGABRT","SIGALRM","SIGBUS","SIGCHLD","SIGCLD","SIGCONT","SIGFPE","SIGHUP","SIGILL","SIGINT","SIGIO","SIGIOT","SIGKILL","SIGPIPE","SIGPOLL","SIGPROF","SIGPWR","SIGQUIT","SIGRTMAX","SIGRTMAX-1","SIGRTMAX-10","SIGRTMAX-11","SIGRTMAX-12","SIGRTMAX-13","SIGRTMAX-14","SIGRTMAX-2","SIGRTMAX-3","SIGRTMAX-4","SIGRTMAX-5","SIGRTMAX-6","SIGRTMAX-7","SIGRTMAX-8","SIGRTMAX-9","SIGRTMIN","SIGRTMIN+1","SIGRTMIN+10","SIGRTMIN+11","SIGRTMIN+12","SIGRTMIN+13","SIGRTMIN+14","SIGRTMIN+15","SIGRTMIN+2","SIGRTMIN+3","SIGRTMIN+4","SIGRTMIN+5","SIGRTMIN+6","SIGRTMIN+7","SIGRTMIN+8","SIGRTMIN+9","SIGSEGV","SIGSTKFLT","SIGSTOP","SIGSYS","SIGTERM","SIGTRAP","SIGTSTP","SIGTTIN","SIGTTOU","SIGURG","SIGUSR1","SIGUSR2","SIGVTALRM","SIGWINCH","SIGXCPU","SIGXFSZ"] },
  } };
}

export function LifecycleHandler(): support.OpenApiSchema {
  return { type: "object", properties: {
    exec: ExecAction(),
    httpGet: HTTPGetAction(),
    sleep: SleepAction(),
    tcpSocket: TCPSocketAction(),
  } };
}

export function LimitRangeItem(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    default: { type: "object", additionalProperties: support.quantityShape() },
    defaultRequest: { type: "object", additionalProperties: support.quantityShape() },
    max: { type: "object", additionalProperties: support.quantityShape() },
    maxLimitRequestRatio: { type: "object", additionalProperties: support.quantityShape() },
    min: { type: "object", additionalProperties: support.quantityShape() },
    type: { type: "string" },
  } };
}

export function LimitRangeSpec(): support.OpenApiSchema {
  return { type: "object", required: ["limits"], properties: {
    limits: { type: "array", "x-kubernetes-list-type": "atomic", items: LimitRangeItem() },
  } };
}

export function LimitResponse(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    queuing: QueuingConfiguration(),
    type: { type: "string" },
  } };
}

export function LimitedPriorityLevelConfiguration(): support.OpenApiSchema {
  return { type: "object", properties: {
    borrowingLimitPercent: { type: "integer", format: "int32" },
    lendablePercent: { type: "integer", format: "int32" },
    limitResponse: LimitResponse(),
    nominalConcurrencyShares: { type: "integer", format: "int32" },
  } };
}

export function LinuxContainerUser(): support.OpenApiSchema {
  return { type: "object", required: ["uid","gid"], properties: {
    gid: { type: "integer", format: "int64" },
    supplementalGroups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "integer", format: "int64" } },
    uid: { type: "integer", format: "int64" },
  } };
}

export function LoadBalancerIngress(): support.OpenApiSchema {
  return { type: "object", properties: {
    hostname: { type: "string" },
    ip: { type: "string" },
    ipMode: { type: "string" },
    ports: { type: "array", "x-kubernetes-list-type": "atomic", items: PortStatus() },
  } };
}

export function LoadBalancerStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    ingress: { type: "array", "x-kubernetes-list-type": "atomic", items: LoadBalancerIngress() },
  } };
}

export function LocalObjectReference(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    name: { type: "string", default: "" },
  } };
}

export function LocalVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["path"], properties: {
    fsType: { type: "string" },
    path: { type: "string" },
  } };
}

export function MatchCondition(): support.OpenApiSchema {
  return { type: "object", required: ["name","expression"], properties: {
    expression: { type: "string" },
    name: { type: "string" },
  } };
}

export function MatchResources(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    excludeResourceRules: { type: "array", "x-kubernetes-list-type": "atomic", items: NamedRuleWithOperations() },
    matchPolicy: { type: "string", enum: ["Equivalent","Exact"] },
    namespaceSelector: LabelSelector(),
    objectSelector: LabelSelector(),
    resourceRules: { type: "array", "x-kubernetes-list-type": "atomic", items: NamedRuleWithOperations() },
  } };
}

export function MetricIdentifier(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
    selector: LabelSelector(),
  } };
}

export function MetricSpec(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    containerResource: ContainerResourceMetricSource(),
    external: ExternalMetricSource(),
    object: ObjectMetricSource(),
    pods: PodsMetricSource(),
    resource: ResourceMetricSource(),
    type: { type: "string" },
  } };
}

export function MetricStatus(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    containerResource: ContainerResourceMetricStatus(),
    external: ExternalMetricStatus(),
    object: ObjectMetricStatus(),
    pods: PodsMetricStatus(),
    resource: ResourceMetricStatus(),
    type: { type: "string" },
  } };
}

export function MetricTarget(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    averageUtilization: { type: "integer", format: "int32" },
    averageValue: support.quantityShape(),
    type: { type: "string" },
    value: support.quantityShape(),
  } };
}

export function MetricValueStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    averageUtilization: { type: "integer", format: "int32" },
    averageValue: support.quantityShape(),
    value: support.quantityShape(),
  } };
}

export function ModifyVolumeStatus(): support.OpenApiSchema {
  return { type: "object", required: ["status"], properties: {
    status: { type: "string", enum: ["InProgress","Infeasible","Pending"] },
    targetVolumeAttributesClassName: { type: "string" },
  } };
}

export function MutatingWebhook(): support.OpenApiSchema {
  return { type: "object", required: ["name","clientConfig","sideEffects","admissionReviewVersions"], properties: {
    admissionReviewVersions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    clientConfig: WebhookClientConfig(),
    failurePolicy: { type: "string", enum: ["Fail","Ignore"] },
    matchConditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: MatchCondition() },
    matchPolicy: { type: "string", enum: ["Equivalent","Exact"] },
    name: { type: "string" },
    namespaceSelector: LabelSelector(),
    objectSelector: LabelSelector(),
    reinvocationPolicy: { type: "string" },
    rules: { type: "array", "x-kubernetes-list-type": "atomic", items: RuleWithOperations() },
    sideEffects: { type: "string", enum: ["None","NoneOnDryRun","Some","Unknown"] },
    timeoutSeconds: { type: "integer", format: "int32" },
  } };
}

export function NFSVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["server","path"], properties: {
    path: { type: "string" },
    readOnly: { type: "boolean" },
    server: { type: "string" },
  } };
}

export function NamedRuleWithOperations(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    apiGroups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    apiVersions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    operations: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["*","CONNECT","CREATE","DELETE","UPDATE"] } },
    resourceNames: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    resources: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    scope: { type: "string" },
  } };
}

export function NamespaceCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function NamespaceSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    finalizers: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function NamespaceStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: NamespaceCondition() },
    phase: { type: "string", enum: ["Active","Terminating"] },
  } };
}

export function NetworkDeviceData(): support.OpenApiSchema {
  return { type: "object", properties: {
    hardwareAddress: { type: "string" },
    interfaceName: { type: "string" },
    ips: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function NetworkPolicyEgressRule(): support.OpenApiSchema {
  return { type: "object", properties: {
    ports: { type: "array", "x-kubernetes-list-type": "atomic", items: NetworkPolicyPort() },
    to: { type: "array", "x-kubernetes-list-type": "atomic", items: NetworkPolicyPeer() },
  } };
}

export function NetworkPolicyIngressRule(): support.OpenApiSchema {
  return { type: "object", properties: {
    from: { type: "array", "x-kubernetes-list-type": "atomic", items: NetworkPolicyPeer() },
    ports: { type: "array", "x-kubernetes-list-type": "atomic", items: NetworkPolicyPort() },
  } };
}

export function NetworkPolicyPeer(): support.OpenApiSchema {
  return { type: "object", properties: {
    ipBlock: IPBlock(),
    namespaceSelector: LabelSelector(),
    podSelector: LabelSelector(),
  } };
}

export function NetworkPolicyPort(): support.OpenApiSchema {
  return { type: "object", properties: {
    endPort: { type: "integer", format: "int32" },
    port: support.intOrStringShape(),
    protocol: { type: "string", enum: ["SCTP","TCP","UDP"] },
  } };
}

export function NetworkPolicySpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    egress: { type: "array", "x-kubernetes-list-type": "atomic", items: NetworkPolicyEgressRule() },
    ingress: { type: "array", "x-kubernetes-list-type": "atomic", items: NetworkPolicyIngressRule() },
    podSelector: LabelSelector(),
    policyTypes: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["Egress","Ingress"] } },
  } };
}

export function NodeAddress(): support.OpenApiSchema {
  return { type: "object", required: ["type","address"], properties: {
    address: { type: "string" },
    type: { type: "string" },
  } };
}

export function NodeAffinity(): support.OpenApiSchema {
  return { type: "object", properties: {
    preferredDuringSchedulingIgnoredDuringExecution: { type: "array", "x-kubernetes-list-type": "atomic", items: PreferredSchedulingTerm() },
    requiredDuringSchedulingIgnoredDuringExecution: NodeSelector(),
  } };
}

export function NodeCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastHeartbeatTime: { type: "string", format: "date-time" },
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function NodeConfigSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    configMap: ConfigMapNodeConfigSource(),
  } };
}

export function NodeConfigStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    active: NodeConfigSource(),
    assigned: NodeConfigSource(),
    error: { type: "string" },
    lastKnownGood: NodeConfigSource(),
  } };
}

export function NodeDaemonEndpoints(): support.OpenApiSchema {
  return { type: "object", properties: {
    kubeletEndpoint: DaemonEndpoint(),
  } };
}

export function NodeFeatures(): support.OpenApiSchema {
  return { type: "object", properties: {
    supplementalGroupsPolicy: { type: "boolean" },
  } };
}

export function NodeRuntimeHandler(): support.OpenApiSchema {
  return { type: "object", properties: {
    features: NodeRuntimeHandlerFeatures(),
    name: { type: "string" },
  } };
}

export function NodeRuntimeHandlerFeatures(): support.OpenApiSchema {
  return { type: "object", properties: {
    recursiveReadOnlyMounts: { type: "boolean" },
    userNamespaces: { type: "boolean" },
  } };
}

export function NodeSelector(): support.OpenApiSchema {
  return { type: "object", required: ["nodeSelectorTerms"], "x-kubernetes-map-type": "atomic", properties: {
    nodeSelectorTerms: { type: "array", "x-kubernetes-list-type": "atomic", items: NodeSelectorTerm() },
  } };
}

export function NodeSelectorRequirement(): support.OpenApiSchema {
  return { type: "object", required: ["key","operator"], properties: {
    key: { type: "string" },
    operator: { type: "string", enum: ["DoesNotExist","Exists","Gt","In","Lt","NotIn"] },
    values: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function NodeSelectorTerm(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    matchExpressions: { type: "array", "x-kubernetes-list-type": "atomic", items: NodeSelectorRequirement() },
    matchFields: { type: "array", "x-kubernetes-list-type": "atomic", items: NodeSelectorRequirement() },
  } };
}

export function NodeSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    configSource: NodeConfigSource(),
    externalID: { type: "string" },
    podCIDR: { type: "string" },
    podCIDRs: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    providerID: { type: "string" },
    taints: { type: "array", "x-kubernetes-list-type": "atomic", items: Taint() },
    unschedulable: { type: "boolean" },
  } };
}

export function NodeStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    addresses: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: NodeAddress() },
    allocatable: { type: "object", additionalProperties: support.quantityShape() },
    capacity: { type: "object", additionalProperties: support.quantityShape() },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: NodeCondition() },
    config: NodeConfigStatus(),
    daemonEndpoints: NodeDaemonEndpoints(),
    features: NodeFeatures(),
    images: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerImage() },
    nodeInfo: NodeSystemInfo(),
    phase: { type: "string", enum: ["Pending","Running","Terminated"] },
    runtimeHandlers: { type: "array", "x-kubernetes-list-type": "atomic", items: NodeRuntimeHandler() },
    volumesAttached: { type: "array", "x-kubernetes-list-type": "atomic", items: AttachedVolume() },
    volumesInUse: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function NodeSwapStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    capacity: { type: "integer", format: "int64" },
  } };
}

export function NodeSystemInfo(): support.OpenApiSchema {
  return { type: "object", required: ["machineID","systemUUID","bootID","kernelVersion","osImage","containerRuntimeVersion","kubeletVersion","kubeProxyVersion","operatingSystem","architecture"], properties: {
    architecture: { type: "string" },
    bootID: { type: "string" },
    containerRuntimeVersion: { type: "string" },
    kernelVersion: { type: "string" },
    kubeProxyVersion: { type: "string" },
    kubeletVersion: { type: "string" },
    machineID: { type: "string" },
    operatingSystem: { type: "string" },
    osImage: { type: "string" },
    swap: NodeSwapStatus(),
    systemUUID: { type: "string" },
  } };
}

export function NonResourceAttributes(): support.OpenApiSchema {
  return { type: "object", properties: {
    path: { type: "string" },
    verb: { type: "string" },
  } };
}

export function NonResourcePolicyRule(): support.OpenApiSchema {
  return { type: "object", required: ["verbs","nonResourceURLs"], properties: {
    nonResourceURLs: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    verbs: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
  } };
}

export function NonResourceRule(): support.OpenApiSchema {
  return { type: "object", required: ["verbs"], properties: {
    nonResourceURLs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    verbs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function ObjectFieldSelector(): support.OpenApiSchema {
  return { type: "object", required: ["fieldPath"], "x-kubernetes-map-type": "atomic", properties: {
    apiVersion: { type: "string" },
    fieldPath: { type: "string" },
  } };
}

export function ObjectMeta(): support.OpenApiSchema {
  return { type: "object", properties: {
    annotations: { type: "object", additionalProperties: { type: "string" } },
    finalizers: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    labels: { type: "object", additionalProperties: { type: "string" } },
    name: { type: "string" },
    namespace: { type: "string" },
  } };
}

export function ObjectMetricSource(): support.OpenApiSchema {
  return { type: "object", required: ["describedObject","target","metric"], properties: {
    describedObject: CrossVersionObjectReference(),
    metric: MetricIdentifier(),
    target: MetricTarget(),
  } };
}

export function ObjectMetricStatus(): support.OpenApiSchema {
  return { type: "object", required: ["metric","current","describedObject"], properties: {
    current: MetricValueStatus(),
    describedObject: CrossVersionObjectReference(),
    metric: MetricIdentifier(),
  } };
}

export function ObjectReference(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    apiVersion: { type: "string" },
    fieldPath: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
    namespace: { type: "string" },
    resourceVersion: { type: "string" },
    uid: { type: "string" },
  } };
}

export function OpaqueDeviceConfiguration(): support.OpenApiSchema {
  return { type: "object", required: ["driver","parameters"], properties: {
    driver: { type: "string" },
    parameters: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  } };
}

export function Overhead(): support.OpenApiSchema {
  return { type: "object", properties: {
    podFixed: { type: "object", additionalProperties: support.quantityShape() },
  } };
}

export function ParamKind(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    apiVersion: { type: "string" },
    kind: { type: "string" },
  } };
}

export function ParamRef(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    name: { type: "string" },
    namespace: { type: "string" },
    parameterNotFoundAction: { type: "string" },
    selector: LabelSelector(),
  } };
}

export function ParentReference(): support.OpenApiSchema {
  return { type: "object", required: ["resource","name"], properties: {
    group: { type: "string" },
    name: { type: "string" },
    namespace: { type: "string" },
    resource: { type: "string" },
  } };
}

export function PersistentVolumeClaim(): support.OpenApiSchema {
  return { type: "object", properties: {
    apiVersion: { type: "string" },
    kind: { type: "string" },
    metadata: ObjectMeta(),
    spec: PersistentVolumeClaimSpec(),
    status: PersistentVolumeClaimStatus(),
  } };
}

export function PersistentVolumeClaimCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastProbeTime: { type: "string", format: "date-time" },
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function PersistentVolumeClaimSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    accessModes: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["ReadOnlyMany","ReadWriteMany","ReadWriteOnce","ReadWriteOncePod"] } },
    dataSource: TypedLocalObjectReference(),
    dataSourceRef: TypedObjectReference(),
    resources: VolumeResourceRequirements(),
    selector: LabelSelector(),
    storageClassName: { type: "string" },
    volumeAttributesClassName: { type: "string" },
    volumeMode: { type: "string", enum: ["Block","Filesystem"] },
    volumeName: { type: "string" },
  } };
}

export function PersistentVolumeClaimStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    accessModes: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["ReadOnlyMany","ReadWriteMany","ReadWriteOnce","ReadWriteOncePod"] } },
    allocatedResourceStatuses: { type: "object", "x-kubernetes-map-type": "granular", additionalProperties: { type: "string", enum: ["ControllerResizeInProgress","ControllerResizeInfeasible","NodeResizeInProgress","NodeResizeInfeasible","NodeResizePending"] } },
    allocatedResources: { type: "object", additionalProperties: support.quantityShape() },
    capacity: { type: "object", additionalProperties: support.quantityShape() },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: PersistentVolumeClaimCondition() },
    currentVolumeAttributesClassName: { type: "string" },
    modifyVolumeStatus: ModifyVolumeStatus(),
    phase: { type: "string", enum: ["Bound","Lost","Pending"] },
  } };
}

export function PersistentVolumeClaimTemplate(): support.OpenApiSchema {
  return { type: "object", required: ["spec"], properties: {
    metadata: ObjectMeta(),
    spec: PersistentVolumeClaimSpec(),
  } };
}

export function PersistentVolumeClaimVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["claimName"], properties: {
    claimName: { type: "string" },
    readOnly: { type: "boolean" },
  } };
}

export function PersistentVolumeSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    accessModes: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["ReadOnlyMany","ReadWriteMany","ReadWriteOnce","ReadWriteOncePod"] } },
    awsElasticBlockStore: AWSElasticBlockStoreVolumeSource(),
    azureDisk: AzureDiskVolumeSource(),
    azureFile: AzureFilePersistentVolumeSource(),
    capacity: { type: "object", additionalProperties: support.quantityShape() },
    cephfs: CephFSPersistentVolumeSource(),
    cinder: CinderPersistentVolumeSource(),
    claimRef: ObjectReference(),
    csi: CSIPersistentVolumeSource(),
    fc: FCVolumeSource(),
    flexVolume: FlexPersistentVolumeSource(),
    flocker: FlockerVolumeSource(),
    gcePersistentDisk: GCEPersistentDiskVolumeSource(),
    glusterfs: GlusterfsPersistentVolumeSource(),
    hostPath: HostPathVolumeSource(),
    iscsi: ISCSIPersistentVolumeSource(),
    local: LocalVolumeSource(),
    mountOptions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    nfs: NFSVolumeSource(),
    nodeAffinity: VolumeNodeAffinity(),
    persistentVolumeReclaimPolicy: { type: "string", enum: ["Delete","Recycle","Retain"] },
    photonPersistentDisk: PhotonPersistentDiskVolumeSource(),
    portworxVolume: PortworxVolumeSource(),
    quobyte: QuobyteVolumeSource(),
    rbd: RBDPersistentVolumeSource(),
    scaleIO: ScaleIOPersistentVolumeSource(),
    storageClassName: { type: "string" },
    storageos: StorageOSPersistentVolumeSource(),
    volumeAttributesClassName: { type: "string" },
    volumeMode: { type: "string", enum: ["Block","Filesystem"] },
    vsphereVolume: VsphereVirtualDiskVolumeSource(),
  } };
}

export function PersistentVolumeStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    lastPhaseTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    phase: { type: "string", enum: ["Available","Bound","Failed","Pending","Released"] },
    reason: { type: "string" },
  } };
}

export function PhotonPersistentDiskVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["pdID"], properties: {
    fsType: { type: "string" },
    pdID: { type: "string" },
  } };
}

export function PodAffinity(): support.OpenApiSchema {
  return { type: "object", properties: {
    preferredDuringSchedulingIgnoredDuringExecution: { type: "array", "x-kubernetes-list-type": "atomic", items: WeightedPodAffinityTerm() },
    requiredDuringSchedulingIgnoredDuringExecution: { type: "array", "x-kubernetes-list-type": "atomic", items: PodAffinityTerm() },
  } };
}

export function PodAffinityTerm(): support.OpenApiSchema {
  return { type: "object", required: ["topologyKey"], properties: {
    labelSelector: LabelSelector(),
    matchLabelKeys: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    mismatchLabelKeys: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    namespaceSelector: LabelSelector(),
    namespaces: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    topologyKey: { type: "string" },
  } };
}

export function PodAntiAffinity(): support.OpenApiSchema {
  return { type: "object", properties: {
    preferredDuringSchedulingIgnoredDuringExecution: { type: "array", "x-kubernetes-list-type": "atomic", items: WeightedPodAffinityTerm() },
    requiredDuringSchedulingIgnoredDuringExecution: { type: "array", "x-kubernetes-list-type": "atomic", items: PodAffinityTerm() },
  } };
}

export function PodCertificateProjection(): support.OpenApiSchema {
  return { type: "object", required: ["signerName","keyType"], properties: {
    certificateChainPath: { type: "string" },
    credentialBundlePath: { type: "string" },
    keyPath: { type: "string" },
    keyType: { type: "string" },
    maxExpirationSeconds: { type: "integer", format: "int32" },
    signerName: { type: "string" },
  } };
}

export function PodCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastProbeTime: { type: "string", format: "date-time" },
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    observedGeneration: { type: "integer", format: "int64" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function PodDNSConfig(): support.OpenApiSchema {
  return { type: "object", properties: {
    nameservers: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    options: { type: "array", "x-kubernetes-list-type": "atomic", items: PodDNSConfigOption() },
    searches: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function PodDNSConfigOption(): support.OpenApiSchema {
  return { type: "object", properties: {
    name: { type: "string" },
    value: { type: "string" },
  } };
}

export function PodDisruptionBudgetSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    maxUnavailable: support.intOrStringShape(),
    minAvailable: support.intOrStringShape(),
    selector: LabelSelector(),
    unhealthyPodEvictionPolicy: { type: "string", enum: ["AlwaysAllow","IfHealthyBudget"] },
  } };
}

export function PodDisruptionBudgetStatus(): support.OpenApiSchema {
  return { type: "object", required: ["disruptionsAllowed","currentHealthy","desiredHealthy","expectedPods"], properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: Condition() },
    currentHealthy: { type: "integer", format: "int32" },
    desiredHealthy: { type: "integer", format: "int32" },
    disruptedPods: { type: "object", additionalProperties: { type: "string", format: "date-time" } },
    disruptionsAllowed: { type: "integer", format: "int32" },
    expectedPods: { type: "integer", format: "int32" },
    observedGeneration: { type: "integer", format: "int64" },
  } };
}

export function PodExtendedResourceClaimStatus(): support.OpenApiSchema {
  return { type: "object", required: ["requestMappings","resourceClaimName"], properties: {
    requestMappings: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerExtendedResourceRequest() },
    resourceClaimName: { type: "string" },
  } };
}

export function PodFailurePolicy(): support.OpenApiSchema {
  return { type: "object", required: ["rules"], properties: {
    rules: { type: "array", "x-kubernetes-list-type": "atomic", items: PodFailurePolicyRule() },
  } };
}

export function PodFailurePolicyOnExitCodesRequirement(): support.OpenApiSchema {
  return { type: "object", required: ["operator","values"], properties: {
    containerName: { type: "string" },
    operator: { type: "string", enum: ["In","NotIn"] },
    values: { type: "array", "x-kubernetes-list-type": "set", items: { type: "integer", format: "int32" } },
  } };
}

export function PodFailurePolicyOnPodConditionsPattern(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function PodFailurePolicyRule(): support.OpenApiSchema {
  return { type: "object", required: ["action"], properties: {
    action: { type: "string", enum: ["Count","FailIndex","FailJob","Ignore"] },
    onExitCodes: PodFailurePolicyOnExitCodesRequirement(),
    onPodConditions: { type: "array", "x-kubernetes-list-type": "atomic", items: PodFailurePolicyOnPodConditionsPattern() },
  } };
}

export function PodIP(): support.OpenApiSchema {
  return { type: "object", required: ["ip"], properties: {
    ip: { type: "string" },
  } };
}

export function PodOS(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
  } };
}

export function PodReadinessGate(): support.OpenApiSchema {
  return { type: "object", required: ["conditionType"], properties: {
    conditionType: { type: "string" },
  } };
}

export function PodResourceClaim(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
    resourceClaimName: { type: "string" },
    resourceClaimTemplateName: { type: "string" },
  } };
}

export function PodResourceClaimStatus(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
    resourceClaimName: { type: "string" },
  } };
}

export function PodSchedulingGate(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
  } };
}

export function PodSecurityContext(): support.OpenApiSchema {
  return { type: "object", properties: {
    appArmorProfile: AppArmorProfile(),
    fsGroup: { type: "integer", format: "int64" },
    fsGroupChangePolicy: { type: "string", enum: ["Always","OnRootMismatch"] },
    runAsGroup: { type: "integer", format: "int64" },
    runAsNonRoot: { type: "boolean" },
    runAsUser: { type: "integer", format: "int64" },
    seLinuxChangePolicy: { type: "string" },
    seLinuxOptions: SELinuxOptions(),
    seccompProfile: SeccompProfile(),
    supplementalGroups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "integer", format: "int64" } },
    supplementalGroupsPolicy: { type: "string", enum: ["Merge","Strict"] },
    sysctls: { type: "array", "x-kubernetes-list-type": "atomic", items: Sysctl() },
    windowsOptions: WindowsSecurityContextOptions(),
  } };
}

export function PodSpec(): support.OpenApiSchema {
  return { type: "object", required: ["containers"], properties: {
    activeDeadlineSeconds: { type: "integer", format: "int64" },
    affinity: Affinity(),
    automountServiceAccountToken: { type: "boolean" },
    containers: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: Container() },
    dnsConfig: PodDNSConfig(),
    dnsPolicy: { type: "string", enum: ["ClusterFirst","ClusterFirstWithHostNet","Default","None"] },
    enableServiceLinks: { type: "boolean" },
    ephemeralContainers: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: EphemeralContainer() },
    hostAliases: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["ip"], items: HostAlias() },
    hostIPC: { type: "boolean" },
    hostNetwork: { type: "boolean" },
    hostPID: { type: "boolean" },
    hostUsers: { type: "boolean" },
    hostname: { type: "string" },
    hostnameOverride: { type: "string" },
    imagePullSecrets: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: LocalObjectReference() },
    initContainers: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: Container() },
    nodeName: { type: "string" },
    nodeSelector: { type: "object", "x-kubernetes-map-type": "atomic", additionalProperties: { type: "string" } },
    os: PodOS(),
    overhead: { type: "object", additionalProperties: support.quantityShape() },
    preemptionPolicy: { type: "string", enum: ["Never","PreemptLowerPriority"] },
    priority: { type: "integer", format: "int32" },
    priorityClassName: { type: "string" },
    readinessGates: { type: "array", "x-kubernetes-list-type": "atomic", items: PodReadinessGate() },
    resourceClaims: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: PodResourceClaim() },
    resources: ResourceRequirements(),
    restartPolicy: { type: "string", enum: ["Always","Never","OnFailure"] },
    runtimeClassName: { type: "string" },
    schedulerName: { type: "string" },
    schedulingGates: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: PodSchedulingGate() },
    securityContext: PodSecurityContext(),
    serviceAccount: { type: "string" },
    serviceAccountName: { type: "string" },
    setHostnameAsFQDN: { type: "boolean" },
    shareProcessNamespace: { type: "boolean" },
    subdomain: { type: "string" },
    terminationGracePeriodSeconds: { type: "integer", format: "int64" },
    tolerations: { type: "array", "x-kubernetes-list-type": "atomic", items: Toleration() },
    topologySpreadConstraints: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["topologyKey","whenUnsatisfiable"], items: TopologySpreadConstraint() },
    volumes: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: Volume() },
  } };
}

export function PodStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: PodCondition() },
    containerStatuses: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerStatus() },
    ephemeralContainerStatuses: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerStatus() },
    extendedResourceClaimStatus: PodExtendedResourceClaimStatus(),
    hostIP: { type: "string" },
    hostIPs: { type: "array", "x-kubernetes-list-type": "atomic", items: HostIP() },
    initContainerStatuses: { type: "array", "x-kubernetes-list-type": "atomic", items: ContainerStatus() },
    message: { type: "string" },
    nominatedNodeName: { type: "string" },
    observedGeneration: { type: "integer", format: "int64" },
    phase: { type: "string", enum: ["Failed","Pending","Running","Succeeded","Unknown"] },
    podIP: { type: "string" },
    podIPs: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["ip"], items: PodIP() },
    qosClass: { type: "string", enum: ["BestEffort","Burstable","Guaranteed"] },
    reason: { type: "string" },
    resize: { type: "string" },
    resourceClaimStatuses: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: PodResourceClaimStatus() },
    startTime: { type: "string", format: "date-time" },
  } };
}

export function PodTemplateSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    metadata: ObjectMeta(),
    spec: PodSpec(),
  } };
}

export function PodsMetricSource(): support.OpenApiSchema {
  return { type: "object", required: ["metric","target"], properties: {
    metric: MetricIdentifier(),
    target: MetricTarget(),
  } };
}

export function PodsMetricStatus(): support.OpenApiSchema {
  return { type: "object", required: ["metric","current"], properties: {
    current: MetricValueStatus(),
    metric: MetricIdentifier(),
  } };
}

export function PolicyRule(): support.OpenApiSchema {
  return { type: "object", required: ["verbs"], properties: {
    apiGroups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    nonResourceURLs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    resourceNames: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    resources: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    verbs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function PolicyRulesWithSubjects(): support.OpenApiSchema {
  return { type: "object", required: ["subjects"], properties: {
    nonResourceRules: { type: "array", "x-kubernetes-list-type": "atomic", items: NonResourcePolicyRule() },
    resourceRules: { type: "array", "x-kubernetes-list-type": "atomic", items: ResourcePolicyRule() },
    subjects: { type: "array", "x-kubernetes-list-type": "atomic", items: FlowcontrolSubject() },
  } };
}

export function PortStatus(): support.OpenApiSchema {
  return { type: "object", required: ["port","protocol"], properties: {
    error: { type: "string" },
    port: { type: "integer", format: "int32" },
    protocol: { type: "string", enum: ["SCTP","TCP","UDP"] },
  } };
}

export function PortworxVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["volumeID"], properties: {
    fsType: { type: "string" },
    readOnly: { type: "boolean" },
    volumeID: { type: "string" },
  } };
}

export function PreferredSchedulingTerm(): support.OpenApiSchema {
  return { type: "object", required: ["weight","preference"], properties: {
    preference: NodeSelectorTerm(),
    weight: { type: "integer", format: "int32" },
  } };
}

export function PriorityLevelConfigurationCondition(): support.OpenApiSchema {
  return { type: "object", properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function PriorityLevelConfigurationReference(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
  } };
}

export function PriorityLevelConfigurationSpec(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    exempt: ExemptPriorityLevelConfiguration(),
    limited: LimitedPriorityLevelConfiguration(),
    type: { type: "string" },
  } };
}

export function PriorityLevelConfigurationStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "atomic", items: PriorityLevelConfigurationCondition() },
  } };
}

export function Probe(): support.OpenApiSchema {
  return { type: "object", properties: {
    exec: ExecAction(),
    failureThreshold: { type: "integer", format: "int32" },
    grpc: GRPCAction(),
    httpGet: HTTPGetAction(),
    initialDelaySeconds: { type: "integer", format: "int32" },
    periodSeconds: { type: "integer", format: "int32" },
    successThreshold: { type: "integer", format: "int32" },
    tcpSocket: TCPSocketAction(),
    terminationGracePeriodSeconds: { type: "integer", format: "int64" },
    timeoutSeconds: { type: "integer", format: "int32" },
  } };
}

export function ProjectedVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    defaultMode: { type: "integer", format: "int32" },
    sources: { type: "array", "x-kubernetes-list-type": "atomic", items: VolumeProjection() },
  } };
}

export function QueuingConfiguration(): support.OpenApiSchema {
  return { type: "object", properties: {
    handSize: { type: "integer", format: "int32" },
    queueLengthLimit: { type: "integer", format: "int32" },
    queues: { type: "integer", format: "int32" },
  } };
}

export function QuobyteVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["registry","volume"], properties: {
    group: { type: "string" },
    readOnly: { type: "boolean" },
    registry: { type: "string" },
    tenant: { type: "string" },
    user: { type: "string" },
    volume: { type: "string" },
  } };
}

export function RBDPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["monitors","image"], properties: {
    fsType: { type: "string" },
    image: { type: "string" },
    keyring: { type: "string" },
    monitors: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    pool: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: SecretReference(),
    user: { type: "string" },
  } };
}

export function RBDVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["monitors","image"], properties: {
    fsType: { type: "string" },
    image: { type: "string" },
    keyring: { type: "string" },
    monitors: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    pool: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: LocalObjectReference(),
    user: { type: "string" },
  } };
}

export function ReplicaSetCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function ReplicaSetSpec(): support.OpenApiSchema {
  return { type: "object", required: ["selector"], properties: {
    minReadySeconds: { type: "integer", format: "int32" },
    replicas: { type: "integer", format: "int32" },
    selector: LabelSelector(),
    template: PodTemplateSpec(),
  } };
}

export function ReplicaSetStatus(): support.OpenApiSchema {
  return { type: "object", required: ["replicas"], properties: {
    availableReplicas: { type: "integer", format: "int32" },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: ReplicaSetCondition() },
    fullyLabeledReplicas: { type: "integer", format: "int32" },
    observedGeneration: { type: "integer", format: "int64" },
    readyReplicas: { type: "integer", format: "int32" },
    replicas: { type: "integer", format: "int32" },
    terminatingReplicas: { type: "integer", format: "int32" },
  } };
}

export function ReplicationControllerCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function ReplicationControllerSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    minReadySeconds: { type: "integer", format: "int32" },
    replicas: { type: "integer", format: "int32" },
    selector: { type: "object", "x-kubernetes-map-type": "atomic", additionalProperties: { type: "string" } },
    template: PodTemplateSpec(),
  } };
}

export function ReplicationControllerStatus(): support.OpenApiSchema {
  return { type: "object", required: ["replicas"], properties: {
    availableReplicas: { type: "integer", format: "int32" },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: ReplicationControllerCondition() },
    fullyLabeledReplicas: { type: "integer", format: "int32" },
    observedGeneration: { type: "integer", format: "int64" },
    readyReplicas: { type: "integer", format: "int32" },
    replicas: { type: "integer", format: "int32" },
  } };
}

export function ResourceAttributes(): support.OpenApiSchema {
  return { type: "object", properties: {
    fieldSelector: FieldSelectorAttributes(),
    group: { type: "string" },
    labelSelector: LabelSelectorAttributes(),
    name: { type: "string" },
    namespace: { type: "string" },
    resource: { type: "string" },
    subresource: { type: "string" },
    verb: { type: "string" },
    version: { type: "string" },
  } };
}

export function ResourceClaimConsumerReference(): support.OpenApiSchema {
  return { type: "object", required: ["resource","name","uid"], properties: {
    apiGroup: { type: "string" },
    name: { type: "string" },
    resource: { type: "string" },
    uid: { type: "string" },
  } };
}

export function ResourceClaimSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    devices: DeviceClaim(),
  } };
}

export function ResourceClaimStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    allocation: AllocationResult(),
    devices: { type: "array", "x-kubernetes-list-type": "atomic", items: AllocatedDeviceStatus() },
    reservedFor: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["uid"], items: ResourceClaimConsumerReference() },
  } };
}

export function ResourceClaimTemplateSpec(): support.OpenApiSchema {
  return { type: "object", required: ["spec"], properties: {
    metadata: ObjectMeta(),
    spec: ResourceClaimSpec(),
  } };
}

export function ResourceFieldSelector(): support.OpenApiSchema {
  return { type: "object", required: ["resource"], "x-kubernetes-map-type": "atomic", properties: {
    containerName: { type: "string" },
    divisor: support.quantityShape(),
    resource: { type: "string" },
  } };
}

export function ResourceHealth(): support.OpenApiSchema {
  return { type: "object", required: ["resourceID"], properties: {
    health: { type: "string" },
    resourceID: { type: "string" },
  } };
}

export function ResourceMetricSource(): support.OpenApiSchema {
  return { type: "object", required: ["name","target"], properties: {
    name: { type: "string" },
    target: MetricTarget(),
  } };
}

export function ResourceMetricStatus(): support.OpenApiSchema {
  return { type: "object", required: ["name","current"], properties: {
    current: MetricValueStatus(),
    name: { type: "string" },
  } };
}

export function ResourcePolicyRule(): support.OpenApiSchema {
  return { type: "object", required: ["verbs","apiGroups","resources"], properties: {
    apiGroups: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    clusterScope: { type: "boolean" },
    namespaces: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    resources: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    verbs: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
  } };
}

export function ResourcePool(): support.OpenApiSchema {
  return { type: "object", required: ["name","generation","resourceSliceCount"], properties: {
    generation: { type: "integer", format: "int64" },
    name: { type: "string" },
    resourceSliceCount: { type: "integer", format: "int64" },
  } };
}

export function ResourceQuotaSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    hard: { type: "object", additionalProperties: support.quantityShape() },
    scopeSelector: ScopeSelector(),
    scopes: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["BestEffort","CrossNamespacePodAffinity","NotBestEffort","NotTerminating","PriorityClass","Terminating","VolumeAttributesClass"] } },
  } };
}

export function ResourceQuotaStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    hard: { type: "object", additionalProperties: support.quantityShape() },
    used: { type: "object", additionalProperties: support.quantityShape() },
  } };
}

export function ResourceRequirements(): support.OpenApiSchema {
  return { type: "object", properties: {
    claims: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: CoreResourceClaim() },
    limits: { type: "object", additionalProperties: support.quantityShape() },
    requests: { type: "object", additionalProperties: support.quantityShape() },
  } };
}

export function ResourceRule(): support.OpenApiSchema {
  return { type: "object", required: ["verbs"], properties: {
    apiGroups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    resourceNames: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    resources: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    verbs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function ResourceSliceSpec(): support.OpenApiSchema {
  return { type: "object", required: ["driver","pool"], properties: {
    allNodes: { type: "boolean" },
    devices: { type: "array", "x-kubernetes-list-type": "atomic", items: Device() },
    driver: { type: "string" },
    nodeName: { type: "string" },
    nodeSelector: NodeSelector(),
    perDeviceNodeSelection: { type: "boolean" },
    pool: ResourcePool(),
    sharedCounters: { type: "array", "x-kubernetes-list-type": "atomic", items: CounterSet() },
  } };
}

export function ResourceStatus(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
    resources: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["resourceID"], items: ResourceHealth() },
  } };
}

export function RoleRef(): support.OpenApiSchema {
  return { type: "object", required: ["apiGroup","kind","name"], "x-kubernetes-map-type": "atomic", properties: {
    apiGroup: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
  } };
}

export function RollingUpdateDaemonSet(): support.OpenApiSchema {
  return { type: "object", properties: {
    maxSurge: support.intOrStringShape(),
    maxUnavailable: support.intOrStringShape(),
  } };
}

export function RollingUpdateDeployment(): support.OpenApiSchema {
  return { type: "object", properties: {
    maxSurge: support.intOrStringShape(),
    maxUnavailable: support.intOrStringShape(),
  } };
}

export function RollingUpdateStatefulSetStrategy(): support.OpenApiSchema {
  return { type: "object", properties: {
    maxUnavailable: support.intOrStringShape(),
    partition: { type: "integer", format: "int32" },
  } };
}

export function RuleWithOperations(): support.OpenApiSchema {
  return { type: "object", properties: {
    apiGroups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    apiVersions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    operations: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["*","CONNECT","CREATE","DELETE","UPDATE"] } },
    resources: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    scope: { type: "string" },
  } };
}

export function SELinuxOptions(): support.OpenApiSchema {
  return { type: "object", properties: {
    level: { type: "string" },
    role: { type: "string" },
    type: { type: "string" },
    user: { type: "string" },
  } };
}

export function ScaleIOPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["gateway","system","secretRef"], properties: {
    fsType: { type: "string" },
    gateway: { type: "string" },
    protectionDomain: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: SecretReference(),
    sslEnabled: { type: "boolean" },
    storageMode: { type: "string" },
    storagePool: { type: "string" },
    system: { type: "string" },
    volumeName: { type: "string" },
  } };
}

export function ScaleIOVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["gateway","system","secretRef"], properties: {
    fsType: { type: "string" },
    gateway: { type: "string" },
    protectionDomain: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: LocalObjectReference(),
    sslEnabled: { type: "boolean" },
    storageMode: { type: "string" },
    storagePool: { type: "string" },
    system: { type: "string" },
    volumeName: { type: "string" },
  } };
}

export function Scheduling(): support.OpenApiSchema {
  return { type: "object", properties: {
    nodeSelector: { type: "object", "x-kubernetes-map-type": "atomic", additionalProperties: { type: "string" } },
    tolerations: { type: "array", "x-kubernetes-list-type": "atomic", items: Toleration() },
  } };
}

export function ScopeSelector(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    matchExpressions: { type: "array", "x-kubernetes-list-type": "atomic", items: ScopedResourceSelectorRequirement() },
  } };
}

export function ScopedResourceSelectorRequirement(): support.OpenApiSchema {
  return { type: "object", required: ["scopeName","operator"], properties: {
    operator: { type: "string", enum: ["DoesNotExist","Exists","In","NotIn"] },
    scopeName: { type: "string", enum: ["BestEffort","CrossNamespacePodAffinity","NotBestEffort","NotTerminating","PriorityClass","Terminating","VolumeAttributesClass"] },
    values: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function SeccompProfile(): support.OpenApiSchema {
  return { type: "object", required: ["type"], properties: {
    localhostProfile: { type: "string" },
    type: { type: "string", enum: ["Localhost","RuntimeDefault","Unconfined"] },
  } };
}

export function SecretEnvSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    name: { type: "string" },
    optional: { type: "boolean" },
  } };
}

export function SecretKeySelector(): support.OpenApiSchema {
  return { type: "object", required: ["key"], "x-kubernetes-map-type": "atomic", properties: {
    key: { type: "string" },
    name: { type: "string" },
    optional: { type: "boolean" },
  } };
}

export function SecretProjection(): support.OpenApiSchema {
  return { type: "object", properties: {
    items: { type: "array", "x-kubernetes-list-type": "atomic", items: KeyToPath() },
    name: { type: "string" },
    optional: { type: "boolean" },
  } };
}

export function SecretReference(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    name: { type: "string" },
    namespace: { type: "string" },
  } };
}

export function SecretVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    defaultMode: { type: "integer", format: "int32" },
    items: { type: "array", "x-kubernetes-list-type": "atomic", items: KeyToPath() },
    optional: { type: "boolean" },
    secretName: { type: "string" },
  } };
}

export function SecurityContext(): support.OpenApiSchema {
  return { type: "object", properties: {
    allowPrivilegeEscalation: { type: "boolean" },
    appArmorProfile: AppArmorProfile(),
    capabilities: Capabilities(),
    privileged: { type: "boolean" },
    procMount: { type: "string", enum: ["Default","Unmasked"] },
    readOnlyRootFilesystem: { type: "boolean" },
    runAsGroup: { type: "integer", format: "int64" },
    runAsNonRoot: { type: "boolean" },
    runAsUser: { type: "integer", format: "int64" },
    seLinuxOptions: SELinuxOptions(),
    seccompProfile: SeccompProfile(),
    windowsOptions: WindowsSecurityContextOptions(),
  } };
}

export function SelectableField(): support.OpenApiSchema {
  return { type: "object", required: ["jsonPath"], properties: {
    jsonPath: { type: "string" },
  } };
}

export function SelfSubjectAccessReviewSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    nonResourceAttributes: NonResourceAttributes(),
    resourceAttributes: ResourceAttributes(),
  } };
}

export function SelfSubjectReviewStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    userInfo: UserInfo(),
  } };
}

export function SelfSubjectRulesReviewSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    namespace: { type: "string" },
  } };
}

export function ServiceAccountSubject(): support.OpenApiSchema {
  return { type: "object", required: ["namespace","name"], properties: {
    name: { type: "string" },
    namespace: { type: "string" },
  } };
}

export function ServiceAccountTokenProjection(): support.OpenApiSchema {
  return { type: "object", required: ["path"], properties: {
    audience: { type: "string" },
    expirationSeconds: { type: "integer", format: "int64" },
    path: { type: "string" },
  } };
}

export function ServiceBackendPort(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    name: { type: "string" },
    number: { type: "integer", format: "int32" },
  } };
}

export function ServiceCIDRSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    cidrs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function ServiceCIDRStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: Condition() },
  } };
}

export function ServicePort(): support.OpenApiSchema {
  return { type: "object", required: ["port"], properties: {
    appProtocol: { type: "string" },
    name: { type: "string" },
    nodePort: { type: "integer", format: "int32" },
    port: { type: "integer", format: "int32" },
    protocol: { type: "string", enum: ["SCTP","TCP","UDP"], default: "TCP" },
    targetPort: support.intOrStringShape(),
  } };
}

export function ServiceReference(): support.OpenApiSchema {
  return { type: "object", required: ["namespace","name"], properties: {
    name: { type: "string" },
    namespace: { type: "string" },
    path: { type: "string" },
    port: { type: "integer", format: "int32" },
  } };
}

export function ServiceSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    allocateLoadBalancerNodePorts: { type: "boolean" },
    clusterIP: { type: "string" },
    clusterIPs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    externalIPs: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    externalName: { type: "string" },
    externalTrafficPolicy: { type: "string", enum: ["Cluster","Local"] },
    healthCheckNodePort: { type: "integer", format: "int32" },
    internalTrafficPolicy: { type: "string", enum: ["Cluster","Local"] },
    ipFamilies: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string", enum: ["","IPv4","IPv6"] } },
    ipFamilyPolicy: { type: "string", enum: ["PreferDualStack","RequireDualStack","SingleStack"] },
    loadBalancerClass: { type: "string" },
    loadBalancerIP: { type: "string" },
    loadBalancerSourceRanges: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    ports: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["port","protocol"], items: ServicePort() },
    publishNotReadyAddresses: { type: "boolean" },
    selector: { type: "object", "x-kubernetes-map-type": "atomic", additionalProperties: { type: "string" } },
    sessionAffinity: { type: "string", enum: ["ClientIP","None"] },
    sessionAffinityConfig: SessionAffinityConfig(),
    trafficDistribution: { type: "string" },
    type: { type: "string", enum: ["ClusterIP","ExternalName","LoadBalancer","NodePort"] },
  } };
}

export function ServiceStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: Condition() },
    loadBalancer: LoadBalancerStatus(),
  } };
}

export function SessionAffinityConfig(): support.OpenApiSchema {
  return { type: "object", properties: {
    clientIP: ClientIPConfig(),
  } };
}

export function SleepAction(): support.OpenApiSchema {
  return { type: "object", required: ["seconds"], properties: {
    seconds: { type: "integer", format: "int64" },
  } };
}

export function StatefulSetCondition(): support.OpenApiSchema {
  return { type: "object", required: ["type","status"], properties: {
    lastTransitionTime: { type: "string", format: "date-time" },
    message: { type: "string" },
    reason: { type: "string" },
    status: { type: "string" },
    type: { type: "string" },
  } };
}

export function StatefulSetOrdinals(): support.OpenApiSchema {
  return { type: "object", properties: {
    start: { type: "integer", format: "int32" },
  } };
}

export function StatefulSetPersistentVolumeClaimRetentionPolicy(): support.OpenApiSchema {
  return { type: "object", properties: {
    whenDeleted: { type: "string" },
    whenScaled: { type: "string" },
  } };
}

export function StatefulSetSpec(): support.OpenApiSchema {
  return { type: "object", required: ["selector","template"], properties: {
    minReadySeconds: { type: "integer", format: "int32" },
    ordinals: StatefulSetOrdinals(),
    persistentVolumeClaimRetentionPolicy: StatefulSetPersistentVolumeClaimRetentionPolicy(),
    podManagementPolicy: { type: "string", enum: ["OrderedReady","Parallel"] },
    replicas: { type: "integer", format: "int32" },
    revisionHistoryLimit: { type: "integer", format: "int32" },
    selector: LabelSelector(),
    serviceName: { type: "string" },
    template: PodTemplateSpec(),
    updateStrategy: StatefulSetUpdateStrategy(),
    volumeClaimTemplates: { type: "array", "x-kubernetes-list-type": "atomic", items: PersistentVolumeClaim() },
  } };
}

export function StatefulSetStatus(): support.OpenApiSchema {
  return { type: "object", required: ["replicas"], properties: {
    availableReplicas: { type: "integer", format: "int32" },
    collisionCount: { type: "integer", format: "int32" },
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: StatefulSetCondition() },
    currentReplicas: { type: "integer", format: "int32" },
    currentRevision: { type: "string" },
    observedGeneration: { type: "integer", format: "int64" },
    readyReplicas: { type: "integer", format: "int32" },
    replicas: { type: "integer", format: "int32" },
    updateRevision: { type: "string" },
    updatedReplicas: { type: "integer", format: "int32" },
  } };
}

export function StatefulSetUpdateStrategy(): support.OpenApiSchema {
  return { type: "object", properties: {
    rollingUpdate: RollingUpdateStatefulSetStrategy(),
    type: { type: "string", enum: ["OnDelete","RollingUpdate"] },
  } };
}

export function StorageOSPersistentVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    fsType: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: ObjectReference(),
    volumeName: { type: "string" },
    volumeNamespace: { type: "string" },
  } };
}

export function StorageOSVolumeSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    fsType: { type: "string" },
    readOnly: { type: "boolean" },
    secretRef: LocalObjectReference(),
    volumeName: { type: "string" },
    volumeNamespace: { type: "string" },
  } };
}

export function Subject(): support.OpenApiSchema {
  return { type: "object", required: ["kind","name"], "x-kubernetes-map-type": "atomic", properties: {
    apiGroup: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
    namespace: { type: "string" },
  } };
}

export function SubjectAccessReviewSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    extra: { type: "object", additionalProperties: { type: "array", items: { type: "string" } } },
    groups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    nonResourceAttributes: NonResourceAttributes(),
    resourceAttributes: ResourceAttributes(),
    uid: { type: "string" },
    user: { type: "string" },
  } };
}

export function SubjectAccessReviewStatus(): support.OpenApiSchema {
  return { type: "object", required: ["allowed"], properties: {
    allowed: { type: "boolean" },
    denied: { type: "boolean" },
    evaluationError: { type: "string" },
    reason: { type: "string" },
  } };
}

export function SubjectRulesReviewStatus(): support.OpenApiSchema {
  return { type: "object", required: ["resourceRules","nonResourceRules","incomplete"], properties: {
    evaluationError: { type: "string" },
    incomplete: { type: "boolean" },
    nonResourceRules: { type: "array", "x-kubernetes-list-type": "atomic", items: NonResourceRule() },
    resourceRules: { type: "array", "x-kubernetes-list-type": "atomic", items: ResourceRule() },
  } };
}

export function SuccessPolicy(): support.OpenApiSchema {
  return { type: "object", required: ["rules"], properties: {
    rules: { type: "array", "x-kubernetes-list-type": "atomic", items: SuccessPolicyRule() },
  } };
}

export function SuccessPolicyRule(): support.OpenApiSchema {
  return { type: "object", properties: {
    succeededCount: { type: "integer", format: "int32" },
    succeededIndexes: { type: "string" },
  } };
}

export function Sysctl(): support.OpenApiSchema {
  return { type: "object", required: ["name","value"], properties: {
    name: { type: "string" },
    value: { type: "string" },
  } };
}

export function TCPSocketAction(): support.OpenApiSchema {
  return { type: "object", required: ["port"], properties: {
    host: { type: "string" },
    port: support.intOrStringShape(),
  } };
}

export function Taint(): support.OpenApiSchema {
  return { type: "object", required: ["key","effect"], properties: {
    effect: { type: "string", enum: ["NoExecute","NoSchedule","PreferNoSchedule"] },
    key: { type: "string" },
    timeAdded: { type: "string", format: "date-time" },
    value: { type: "string" },
  } };
}

export function TokenRequest(): support.OpenApiSchema {
  return { type: "object", required: ["audience"], properties: {
    audience: { type: "string" },
    expirationSeconds: { type: "integer", format: "int64" },
  } };
}

export function TokenReviewSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    audiences: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    token: { type: "string" },
  } };
}

export function TokenReviewStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    audiences: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    authenticated: { type: "boolean" },
    error: { type: "string" },
    user: UserInfo(),
  } };
}

export function Toleration(): support.OpenApiSchema {
  return { type: "object", properties: {
    effect: { type: "string", enum: ["NoExecute","NoSchedule","PreferNoSchedule"] },
    key: { type: "string" },
    operator: { type: "string", enum: ["Equal","Exists"] },
    tolerationSeconds: { type: "integer", format: "int64" },
    value: { type: "string" },
  } };
}

export function TopologySelectorLabelRequirement(): support.OpenApiSchema {
  return { type: "object", required: ["key","values"], properties: {
    key: { type: "string" },
    values: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function TopologySelectorTerm(): support.OpenApiSchema {
  return { type: "object", "x-kubernetes-map-type": "atomic", properties: {
    matchLabelExpressions: { type: "array", "x-kubernetes-list-type": "atomic", items: TopologySelectorLabelRequirement() },
  } };
}

export function TopologySpreadConstraint(): support.OpenApiSchema {
  return { type: "object", required: ["maxSkew","topologyKey","whenUnsatisfiable"], properties: {
    labelSelector: LabelSelector(),
    matchLabelKeys: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    maxSkew: { type: "integer", format: "int32" },
    minDomains: { type: "integer", format: "int32" },
    nodeAffinityPolicy: { type: "string", enum: ["Honor","Ignore"] },
    nodeTaintsPolicy: { type: "string", enum: ["Honor","Ignore"] },
    topologyKey: { type: "string" },
    whenUnsatisfiable: { type: "string", enum: ["DoNotSchedule","ScheduleAnyway"] },
  } };
}

export function TypeChecking(): support.OpenApiSchema {
  return { type: "object", properties: {
    expressionWarnings: { type: "array", "x-kubernetes-list-type": "atomic", items: ExpressionWarning() },
  } };
}

export function TypedLocalObjectReference(): support.OpenApiSchema {
  return { type: "object", required: ["kind","name"], "x-kubernetes-map-type": "atomic", properties: {
    apiGroup: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
  } };
}

export function TypedObjectReference(): support.OpenApiSchema {
  return { type: "object", required: ["kind","name"], properties: {
    apiGroup: { type: "string" },
    kind: { type: "string" },
    name: { type: "string" },
    namespace: { type: "string" },
  } };
}

export function UncountedTerminatedPods(): support.OpenApiSchema {
  return { type: "object", properties: {
    failed: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
    succeeded: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string" } },
  } };
}

export function UserInfo(): support.OpenApiSchema {
  return { type: "object", properties: {
    extra: { type: "object", additionalProperties: { type: "array", items: { type: "string" } } },
    groups: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    uid: { type: "string" },
    username: { type: "string" },
  } };
}

export function UserSubject(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    name: { type: "string" },
  } };
}

export function ValidatingAdmissionPolicyBindingSpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    matchResources: MatchResources(),
    paramRef: ParamRef(),
    policyName: { type: "string" },
    validationActions: { type: "array", "x-kubernetes-list-type": "set", items: { type: "string", enum: ["Audit","Deny","Warn"] } },
  } };
}

export function ValidatingAdmissionPolicySpec(): support.OpenApiSchema {
  return { type: "object", properties: {
    auditAnnotations: { type: "array", "x-kubernetes-list-type": "atomic", items: AuditAnnotation() },
    failurePolicy: { type: "string", enum: ["Fail","Ignore"] },
    matchConditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: MatchCondition() },
    matchConstraints: MatchResources(),
    paramKind: ParamKind(),
    validations: { type: "array", "x-kubernetes-list-type": "atomic", items: Validation() },
    variables: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: Variable() },
  } };
}

export function ValidatingAdmissionPolicyStatus(): support.OpenApiSchema {
  return { type: "object", properties: {
    conditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"], items: Condition() },
    observedGeneration: { type: "integer", format: "int64" },
    typeChecking: TypeChecking(),
  } };
}

export function ValidatingWebhook(): support.OpenApiSchema {
  return { type: "object", required: ["name","clientConfig","sideEffects","admissionReviewVersions"], properties: {
    admissionReviewVersions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
    clientConfig: WebhookClientConfig(),
    failurePolicy: { type: "string", enum: ["Fail","Ignore"] },
    matchConditions: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], items: MatchCondition() },
    matchPolicy: { type: "string", enum: ["Equivalent","Exact"] },
    name: { type: "string" },
    namespaceSelector: LabelSelector(),
    objectSelector: LabelSelector(),
    rules: { type: "array", "x-kubernetes-list-type": "atomic", items: RuleWithOperations() },
    sideEffects: { type: "string", enum: ["None","NoneOnDryRun","Some","Unknown"] },
    timeoutSeconds: { type: "integer", format: "int32" },
  } };
}

export function Validation(): support.OpenApiSchema {
  return { type: "object", required: ["expression"], properties: {
    expression: { type: "string" },
    message: { type: "string" },
    messageExpression: { type: "string" },
    reason: { type: "string" },
  } };
}

export function ValidationRule(): support.OpenApiSchema {
  return { type: "object", required: ["rule"], properties: {
    fieldPath: { type: "string" },
    message: { type: "string" },
    messageExpression: { type: "string" },
    optionalOldSelf: { type: "boolean" },
    reason: { type: "string", enum: ["FieldValueDuplicate","FieldValueForbidden","FieldValueInvalid","FieldValueRequired"] },
    rule: { type: "string" },
  } };
}

export function Variable(): support.OpenApiSchema {
  return { type: "object", required: ["name","expression"], "x-kubernetes-map-type": "atomic", properties: {
    expression: { type: "string" },
    name: { type: "string" },
  } };
}

export function Volume(): support.OpenApiSchema {
  return { type: "object", required: ["name"], properties: {
    awsElasticBlockStore: AWSElasticBlockStoreVolumeSource(),
    azureDisk: AzureDiskVolumeSource(),
    azureFile: AzureFileVolumeSource(),
    cephfs: CephFSVolumeSource(),
    cinder: CinderVolumeSource(),
    configMap: ConfigMapVolumeSource(),
    csi: CSIVolumeSource(),
    downwardAPI: DownwardAPIVolumeSource(),
    emptyDir: EmptyDirVolumeSource(),
    ephemeral: EphemeralVolumeSource(),
    fc: FCVolumeSource(),
    flexVolume: FlexVolumeSource(),
    flocker: FlockerVolumeSource(),
    gcePersistentDisk: GCEPersistentDiskVolumeSource(),
    gitRepo: GitRepoVolumeSource(),
    glusterfs: GlusterfsVolumeSource(),
    hostPath: HostPathVolumeSource(),
    image: ImageVolumeSource(),
    iscsi: ISCSIVolumeSource(),
    name: { type: "string" },
    nfs: NFSVolumeSource(),
    persistentVolumeClaim: PersistentVolumeClaimVolumeSource(),
    photonPersistentDisk: PhotonPersistentDiskVolumeSource(),
    portworxVolume: PortworxVolumeSource(),
    projected: ProjectedVolumeSource(),
    quobyte: QuobyteVolumeSource(),
    rbd: RBDVolumeSource(),
    scaleIO: ScaleIOVolumeSource(),
    secret: SecretVolumeSource(),
    storageos: StorageOSVolumeSource(),
    vsphereVolume: VsphereVirtualDiskVolumeSource(),
  } };
}

export function VolumeAttachmentSource(): support.OpenApiSchema {
  return { type: "object", properties: {
    inlineVolumeSpec: PersistentVolumeSpec(),
    persistentVolumeName: { type: "string" },
  } };
}

export function VolumeAttachmentSpec(): support.OpenApiSchema {
  return { type: "object", required: ["attacher","source","nodeName"], properties: {
    attacher: { type: "string" },
    nodeName: { type: "string" },
    source: VolumeAttachmentSource(),
  } };
}

export function VolumeAttachmentStatus(): support.OpenApiSchema {
  return { type: "object", required: ["attached"], properties: {
    attachError: VolumeError(),
    attached: { type: "boolean" },
    attachmentMetadata: { type: "object", additionalProperties: { type: "string" } },
    detachError: VolumeError(),
  } };
}

export function VolumeDevice(): support.OpenApiSchema {
  return { type: "object", required: ["name","devicePath"], properties: {
    devicePath: { type: "string" },
    name: { type: "string" },
  } };
}

export function VolumeError(): support.OpenApiSchema {
  return { type: "object", properties: {
    errorCode: { type: "integer", format: "int32" },
    message: { type: "string" },
    time: { type: "string", format: "date-time" },
  } };
}

export function VolumeMount(): support.OpenApiSchema {
  return { type: "object", required: ["name","mountPath"], properties: {
    mountPath: { type: "string" },
    mountPropagation: { type: "string", enum: ["Bidirectional","HostToContainer","None"] },
    name: { type: "string" },
    readOnly: { type: "boolean" },
    recursiveReadOnly: { type: "string" },
    subPath: { type: "string" },
    subPathExpr: { type: "string" },
  } };
}

export function VolumeMountStatus(): support.OpenApiSchema {
  return { type: "object", required: ["name","mountPath"], properties: {
    mountPath: { type: "string" },
    name: { type: "string" },
    readOnly: { type: "boolean" },
    recursiveReadOnly: { type: "string" },
  } };
}

export function VolumeNodeAffinity(): support.OpenApiSchema {
  return { type: "object", properties: {
    required: NodeSelector(),
  } };
}

export function VolumeNodeResources(): support.OpenApiSchema {
  return { type: "object", properties: {
    count: { type: "integer", format: "int32" },
  } };
}

export function VolumeProjection(): support.OpenApiSchema {
  return { type: "object", properties: {
    clusterTrustBundle: ClusterTrustBundleProjection(),
    configMap: ConfigMapProjection(),
    downwardAPI: DownwardAPIProjection(),
    podCertificate: PodCertificateProjection(),
    secret: SecretProjection(),
    serviceAccountToken: ServiceAccountTokenProjection(),
  } };
}

export function VolumeResourceRequirements(): support.OpenApiSchema {
  return { type: "object", properties: {
    limits: { type: "object", additionalProperties: support.quantityShape() },
    requests: { type: "object", additionalProperties: support.quantityShape() },
  } };
}

export function VsphereVirtualDiskVolumeSource(): support.OpenApiSchema {
  return { type: "object", required: ["volumePath"], properties: {
    fsType: { type: "string" },
    storagePolicyID: { type: "string" },
    storagePolicyName: { type: "string" },
    volumePath: { type: "string" },
  } };
}

export function WebhookClientConfig(): support.OpenApiSchema {
  return { type: "object", properties: {
    caBundle: { type: "string", format: "byte" },
    service: ServiceReference(),
    url: { type: "string" },
  } };
}

export function WebhookConversion(): support.OpenApiSchema {
  return { type: "object", required: ["conversionReviewVersions"], properties: {
    clientConfig: ApiextensionsWebhookClientConfig(),
    conversionReviewVersions: { type: "array", "x-kubernetes-list-type": "atomic", items: { type: "string" } },
  } };
}

export function WeightedPodAffinityTerm(): support.OpenApiSchema {
  return { type: "object", required: ["weight","podAffinityTerm"], properties: {
    podAffinityTerm: PodAffinityTerm(),
    weight: { type: "integer", format: "int32" },
  } };
}

export function WindowsSecurityContextOptions(): support.OpenApiSchema {
  return { type: "object", properties: {
    gmsaCredentialSpec: { type: "string" },
    gmsaCredentialSpecName: { type: "string" },
    hostProcess: { type: "boolean" },
    runAsUserName: { type: "string" },
  } };
}
