# Each topic is a slug, with:
#   name, description
#   parent      The slug of a wider topic, which then holds this one's papers too.
#   phrases     One in a paper's title, or a few in its abstract, put the paper in the topic.
#               Case, hyphens, plurals and British spelling do not matter; `quantiz*` matches any ending.
#   hints       Weaker words, which add to the phrases, and place a paper that would have no topic.
#   exclude     Phrases that do not count as a mention. In a title, they keep the paper out.
#   categories  arXiv categories whose papers all belong, such as cs.RO or q-bio.*
#   papers      The slugs of its papers, in your order. `ingest --sections topics` writes them.
# In a paper's file, `topics: [slug]` adds a topic and `not_topics: [slug]` removes one.
# `papershelf topics suggest --write` finds topics in your papers, and adds them here.

quantization:
  name: Quantization
  description: Storing and computing with fewer bits.
  phrases: [quantiz*, dequantiz*, low-bit, low-precision, arbitrary precision, binariz*, binary neural network,
    ternary, bit-width, int4, int8, fp4, fp8, 1-bit, 2-bit, 3-bit, 4-bit, microscaling]
  hints: [outlier, mixed precision, rounding, calibration, bit]
  exclude: [vector quantiz*, residual quantiz*, canonical quantiz*, second quantiz*]

pruning-distillation:
  name: Pruning and distillation
  description: Smaller models through sparsity, compression and learning from a teacher.
  phrases: [pruning, pruned, model compression, LLM compression, weight compression, network compression,
    compressed LLM, distill*, sparsification, weight sparsity, structured sparsity, unstructured sparsity,
    activation sparsity, sparse inference, token dropping, token merging, lottery ticket]
  hints: [sparsity, sparse, compress*, teacher, student, prune]

kv-cache:
  name: KV cache
  description: Shrinking, sharing and placing the keys and values that decoding keeps.
  phrases: [KV cache, KV caching, key-value cache, key value KV, cache eviction, KV compression, prefix caching,
    prefix sharing, paged attention, KV reuse, KV sharing, attention cache, KV activation]
  hints: [KV, evict*, cache, key-value, decoding, attention]

speculative-decoding:
  name: Speculative decoding
  description: Drafting or decoding several tokens at a time.
  phrases: [speculative decoding, speculative sampling, speculative inference, self-speculative, draft model,
    draft token, parallel decoding, lookahead decoding, Jacobi decoding, multi-token prediction, blockwise parallel,
    prompt decoding]
  hints: [speculat*, draft*, acceptance rate, autoregressive]

mixture-of-experts:
  name: Mixture of experts
  description: Models that route each token to a few of many experts.
  phrases: [mixture of experts, MoE, SMoE, expert parallelism, expert routing, sparse experts,
    composition of experts]
  hints: [expert, router, routing, gating]

gpu-kernels:
  name: GPU kernels
  description: Writing, generating and tuning the code that runs on accelerators.
  phrases: [CUDA, GPU kernel, kernel generation, kernel fusion, fused kernel, kernel optimization, custom kernel,
    AI kernel, single kernel, Triton, cuBLAS, CUTLASS, ROCm, OpenCL, GPGPU, tensor core, GEMM, SpMM, thread block,
    warp, GPU programming, GPU library, FlashAttention, flash attention]
  hints: [kernel, GPU, shared memory, matrix multiplication, tile, tiling, register]

distributed-training:
  name: Distributed training
  description: Training one model across many devices.
  phrases: [distributed training, parallel training, distributed deep learning, distributed learning,
    distributed machine learning, distributed optimization, decentralized training, decentralized optimization,
    data parallel*, model parallel*, pipeline parallel*, tensor parallel*, sequence parallel*, context parallel*,
    3D parallel*, hybrid parallel*, parallelism strategy, parallel strategy, large-scale training, pipeline bubble,
    pipeline schedul*, Megatron, FSDP, all-reduce, collective communication, parameter server, straggler,
    training cluster, gradient compression, decentralized machine learning, asynchronous optimization,
    distributed dataflow, large model training, training throughput, multi-GPU training, SPMD, ring attention,
    all-to-all, parallelism framework, adaptive parallelism, distributed system, multi-node, training framework,
    training system, parallelization strategy, sharding, ZeRO-3, ZeRO-Offload, Ulysses]
  hints: [LLM training, training, train, communication, pipelin*, parallel, paralleliz*, partition*, cluster, GPUs,
    shard*, distributed, parallelism]
  exclude: [LLM inference, model inference, LLM serving, parallel inference, MoE inference, inference system,
    serving, inference]

code-generation:
  name: Code generation
  description: Models that write, complete, repair and translate programs.
  phrases: [code generation, code translation, code completion, code synthesis, program synthesis, program repair,
    code repair, transpil*, transcompil*, code LLM, code model, generated code, generate code, generating code,
    kernel generation, coding agent, code agent, coding task, coding benchmark, competitive programming,
    code reasoning, code understanding, code optimization, code instruction, program translation,
    translation of programming languages, coding ability, programming contest, programming task, generated kernel,
    write code, HumanEval, SWE-bench, Codex, Copilot, parallel code]
  hints: [code, program, programming, coding, programming language, unit test]

llm-serving:
  name: LLM inference and serving
  description: Latency, throughput and cost when models answer requests.
  phrases: [LLM serving, LLM inference, model serving, model inference, inference serving, serving system,
    inference system, inference engine, inference framework, inference acceleration, inference optimization,
    inference throughput, inference latency, inference workload, efficient inference, parallel inference,
    distributed inference, serving LLM, serving large language, LLMs serving, LLMs inference, transformer inference,
    MoE inference, MoE serving, token generation, GPU inference, CPU inference, inference speed,
    inference performance, inference efficiency, expert serving, tokens per second, prefill*, continuous batching,
    time to first token, vLLM, SGLang, decoding throughput, decoding latency, SLO]
  hints: [LLM service, inference, serving, throughput, latency, request, batching]

memory-offloading:
  name: Memory and offloading
  description: Fitting large models into small memories, and moving data between tiers.
  phrases: [offload*, memory wall, memory management, memory allocation, memory bottleneck, memory saving,
    peak memory, activation memory, CPU memory, host memory, NVMe, SSD, CXL, checkpointing, rematerializ*,
    memory pool, memory mapping, memory barrier, heterogeneous memory, disaggregated memory, memory disaggregation,
    remote memory, memory hierarchy, memory tier*, GPU memory, memory capacity, memory constraint*, memory limit*,
    out-of-core, swapping, data transfer]
  hints: [CPU-GPU, memory-efficient, memory efficiency, memory footprint, memory, storage, memory consumption,
    memory usage, PCIe]

attention:
  name: Attention and sequence models
  description: Faster attention, and the recurrent and state-space models that replace it.
  phrases: [linear attention, sparse attention, attention sparsity, efficient attention, attention mechanism,
    self-attention, attention kernel, attention computation, softmax attention, latent attention,
    dot-product attention, FlashAttention, flash attention, lightning attention, state space model, Mamba,
    recurrent neural network, RNN, LSTM, RWKV, recurrent model, sequential model, attention layer, attention module,
    attention design, attention weight, attention score]
  hints: [attention, quadratic, recurrent, softmax]

long-context:
  name: Long context
  description: Training and running models on very long inputs.
  phrases: [long context, long sequence, longer sequence, context length, context window, context limit,
    infinite context, length extrapolation, length generalization, long document, million tokens, context extension,
    long input, very long, lengthy sequence]
  hints: [sequence length]

fine-tuning:
  name: Fine-tuning
  description: Adapting a trained model, often by changing little of it.
  phrases: [parameter-efficient, PEFT, LoRA, QLoRA, DoRA, low-rank adapt*, adapter, instruction tuning,
    prompt tuning, efficient fine-tuning, efficient finetuning, fine-tuning for, LLM fine-tuning, model fine-tuning,
    full fine-tuning, fine-tuning large, fine-tuning LLM, fine-tuning method, fine-tuning framework,
    transfer learning, model merging]
  hints: [fine-tun*, finetun*, low-rank, downstream task]

pretraining:
  name: Pretraining and scaling
  description: Building foundation models, and how they improve with data and size.
  phrases: [pretraining, pre-training, scaling law, model scaling, compute-optimal, data mixture, data curation,
    technical report, pre-trained model, training corpus, trillion tokens, tokenizer, training recipe]
  hints: [foundation model, from scratch, corpus]
  exclude: [test-time scaling law, test-time compute]

optimization:
  name: Optimization
  description: Optimizers, gradients and why training converges.
  phrases: [optimizer, gradient descent, SGD, AdamW, learning rate, zeroth-order, first-order optimization,
    second-order optimization, convex optimization, stochastic optimization, stochastic gradient,
    training algorithm, automatic differentiation, backpropagation, asynchronous optimization, gradient projection,
    convergence rate, Bayesian optimization, hyperparameter]
  hints: [gradient, convergence, convex]
  exclude: [optimizer state]
  categories: [math.OC]

reasoning:
  name: Reasoning
  description: Thinking in steps, and spending more compute at test time.
  phrases: [reasoning, chain of thought, CoT, test-time scaling, test-time compute, inference-time scaling,
    inference-time compute, tree search, theorem proving, self-consistency, process reward]
  hints: [inference-time, thinking, thought, math*, planning]

agents:
  name: Agents
  description: Models that plan, use tools and act.
  phrases: [agentic, agent, LLM agent, language agent, AI agent, GUI agent, web agent, autonomous agent,
    coding agent, multi-agent, agent framework, LLM-based agent, tool use, tool calling, function calling,
    computer use]
  hints: [planning, tool]
  categories: [cs.MA]

reinforcement-learning:
  name: Reinforcement learning
  description: Learning from rewards and preferences.
  phrases: [reinforcement learning, RL, RLHF, RLVR, policy gradient, policy optimization, preference optimization,
    reward model*, PPO, GRPO, DPO, Q-learning, bandit, Markov decision]
  hints: [reward, policy]

retrieval:
  name: Retrieval and recommendation
  description: Search, retrieval-augmented generation and recommender systems.
  phrases: [retrieval, RAG, retriever, rerank*, recommender, recommendation model, recommendation system,
    vector search, nearest neighbor search, text embedding, collaborative filtering, question answering]
  hints: [ranking, recommendation, query]
  categories: [cs.IR]

evaluation:
  name: Benchmarks and evaluation
  description: Measuring what models can do.
  phrases: [benchmarking, a benchmark, new benchmark, novel benchmark, comprehensive benchmark,
    multilingual benchmark, first benchmark, our benchmark, this benchmark, existing benchmark, benchmark for,
    benchmark suite, bench, leaderboard, LLM-as-a-judge, evaluation framework, evaluation suite, evaluating LLM,
    evaluating large language, evaluation of LLM, data contamination, empirical study, evaluation methodology,
    evaluation protocol, we evaluate, systematic evaluation, systematically evaluate]
  hints: [benchmark, evaluat*, assess*, probe, probing, testbed]

safety:
  name: Safety and security
  description: Attacks, privacy, hallucination and understanding what models do.
  phrases: [jailbreak*, adversarial attack, adversarial example, adversarial training, backdoor, prompt injection,
    red teaming, AI safety, safety alignment, hallucinat*, privacy, unlearn*, watermark*, vulnerabilit*, encrypt*,
    confidential, interpretability, security, poisoning]
  hints: [attack*, safety, harmful, defense]
  categories: [cs.CR]

multimodal:
  name: Multimodal models
  description: Models that join language with images, video or sound.
  phrases: [multimodal, multi-modal, vision-language, VLM, LVLM, MLLM, visual token, visual instruction,
    visual question, image-text, video understanding, video comprehension, speech recognition, text-to-speech, CLIP]
  hints: [modality, visual, caption*, audio, speech]

generative-models:
  name: Image and video generation
  description: Diffusion and other models that make pictures, video and sound.
  phrases: [diffusion, image generation, video generation, text-to-image, text-to-video, image editing,
    image synthesis, flow matching, GAN, generative adversarial, classifier-free guidance, virtual try-on,
    variational autoencoder]
  hints: [denois*, image, video]

computer-vision:
  name: Computer vision and graphics
  description: Recognising and rendering images and 3D scenes.
  phrases: [computer vision, vision transformer, ViT, object detection, segmentation, image classification,
    convolutional neural, convolutional network, CNN, point cloud, Gaussian splatting, NeRF, radiance field,
    neural rendering, neural graphics, novel view, light field, 3D reconstruction, pose estimation, vision backbone,
    voxel, object detector]
  hints: [convolution*, ImageNet, image, vision, rendering, 3D]
  exclude: [graph convolution*]
  categories: [cs.CV, cs.GR]

architectures:
  name: Model architectures
  description: New building blocks for networks, and searching for them.
  phrases: [architecture search, NAS, AutoML, automatic machine learning, automated machine learning,
    neural architecture, network architecture, novel architecture, architecture design, new architecture,
    macro design, backbone design, new family, adaptive computation, early exit, conditional computation,
    residual connection, memory layer]
  hints: [architecture, transformer architecture, parameter sharing, layer, backbone]

graph-learning:
  name: Graph learning
  description: Neural networks and embeddings for graphs.
  phrases: [graph neural, GNN, graph convolution*, GCN, graph learning, graph representation, node embedding,
    graph embedding, knowledge graph, link prediction, node classification, message passing neural,
    temporal network]
  hints: [graph, node, subgraph]

hardware:
  name: Hardware and accelerators
  description: Chips, their architecture and their measured performance.
  phrases: [FPGA, ASIC, RISC-V, hardware accelerat*, AI accelerator, accelerator design, accelerator architecture,
    hardware design, GPU architecture, computer architecture, microarchitectur*, microbenchmark*, systolic array,
    processing-in-memory, process-in-memory, PIM, chiplet, wafer, RTL, Verilog, high-level synthesis, HLS,
    dataflow architecture, dataflow accelerator, analog circuit, hardware-software, software-hardware,
    coupled architecture, algorithm-hardware, SoC, AI chip, 3D-stacked, processing unit, silicon, hardwired,
    die area, photomask, logic synthesis, hardware architecture, interconnect, HBM, Instinct, Hopper, Ampere,
    Ada Lovelace]
  hints: [NPU, TPU, NVIDIA, AMD, bandwidth, chip, SRAM, DRAM, hardware, accelerator, processor, co-design]
  categories: [cs.AR]

on-device:
  name: On-device and edge
  description: Running models on phones, laptops and small boards.
  phrases: [on-device, edge device, mobile device, edge computing, edge AI, edge intelligence, edge deployment,
    mobile phone, smartphone, mobile SoC, microcontroller, TinyML, IoT, consumer device, end-user device,
    consumer-grade, client device, embedded device, Jetson, Raspberry Pi, federated learning]
  hints: [resource-constrained, mobile, edge, low-power]

compilers:
  name: Compilers and languages
  description: Compilers, intermediate representations and programming models.
  phrases: [compiler, MLIR, LLVM, XLA, TVM, intermediate representation, domain-specific language, DSL,
    static analysis, program analysis, data flow analysis, type system, functional programming, functional language,
    autotun*, term rewriting, rewrite rule, virtual machine, programming model, language standard,
    computation graph, JIT]
  hints: [compil*, code generation, IR, semantics]
  categories: [cs.PL]

hpc:
  name: Parallel and scientific computing
  description: Supercomputers, parallel algorithms and simulation.
  phrases: [HPC, high-performance computing, supercomput*, exascale, MPI, OpenMP, OpenACC, SYCL,
    parallel programming, parallel computing, parallel algorithm, scientific computing, numerical simulation,
    performance portab*, multicore, many-core, sparse matrix, linear algebra, graph algorithm, parallel speedup,
    fluid dynamics, molecular dynamics, high-energy physics, particle physics, heterogeneous computing,
    physics simulation, detector simulation, Large Hadron Collider]
  hints: [simulation, parallel, numerical, physics, solver]

cloud-systems:
  name: Scheduling and infrastructure
  description: Sharing clusters and data centres, and the energy that they use.
  phrases: [job scheduling, cluster scheduling, fair scheduling, online scheduling, request scheduling,
    scheduling policy, data center, datacenter, cloud provider, cloud computing, serverless, Kubernetes,
    cloud instance, cloud infrastructure, cloud service, multi-tenant, resource allocation, load balancing,
    autoscal*, energy consumption, resource cost, power consumption, power management, carbon, environmental impact,
    fault toleran*]
  hints: [schedul*, orchestration, energy efficien*, cloud, cluster, energy, job]

theory:
  name: Theory
  description: Bounds, complexity and what networks can compute.
  phrases: [lower bound, upper bound, competitive ratio, competitive analysis, online algorithm,
    algorithms with predictions, online problem, worst-case, algorithm analysis, formal analysis,
    learning-augmented, approximation algorithm, sample complexity, complexity theory, circuit complexity,
    communication complexity, generalization bound, expressivity, expressive power, Turing complete*, NP-hard,
    provabl*, we prove, regret bound, complexity class, category theory, theoretical analysis,
    theoretical framework, theoretical guarantee]
  hints: [competitive, formaliz*, theory, proof, theorem, theoretical*, complexity, bound]
  categories: [cs.CC, cs.DS]

robotics:
  name: Robotics
  description: Machines that perceive and act in the world.
  phrases: [robot*, embodied, autonomous driving, vision-language-action, motion planning, locomotion,
    grasp synthesis, sim-to-real]
  hints: [manipulation, navigation]
  categories: [cs.RO]
